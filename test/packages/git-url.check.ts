// npm installs the last commit, and needs its registry to do so.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, test } from 'vitest';
import { checkout, installation, run } from './installation';
import { doMainJobByCommand } from './main-job';

const { folder, home, alone } = installation();
const command = join(folder, 'node_modules/.bin/lodecast');

beforeAll(() => {
  const quick = ['--prefer-offline', '--no-audit', '--no-fund'];
  run('npm', 'install', '--prefix', folder, ...quick, `git+${pathToFileURL(checkout).href}`);
  // The first run fetches Electron and TensorFlow.
  run(command, '--version');
});

test('installed by npm from a git URL, the command line does the main job', () => {
  doMainJobByCommand(alone(command), home);
});
