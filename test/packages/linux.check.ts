import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { checkout, hidden, installation, run } from './installation';
import { doMainJobByCommand, doMainJobInWindow, openInWindow } from './main-job';

function built(ending: string) {
  const folder = join(checkout, 'dist');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const name = names.find((candidate) => candidate.includes(version) && candidate.endsWith(ending));
  if (!name) throw new Error('First run: npm run package');
  return join(folder, name);
}

const deb = installation();
const archive = installation();
const programs = { deb: join(deb.folder, 'opt/lodecast'), archive: join(archive.folder, 'lodecast') };

beforeAll(() => {
  run('dpkg-deb', '--extract', built('.deb'), deb.folder);
  run('tar', '--extract', '--preserve-permissions', '--file', built('.tar.gz'), '--directory', archive.folder);
});

test('what is tried here finds the checkout and the caches empty, and no network', () => {
  const seenBy = (script: string) => run(deb.alone('sh'), '-c', script, 'sh', ...hidden);
  expect(run('ls', checkout)).toContain('package.json');
  expect(seenBy('for folder; do [ ! -e "$folder" ] || ls -A "$folder"; done')).toBe('');
  expect(seenBy('cat /proc/net/route').trim().split('\n').slice(1)).toEqual([]);
});

describe.each([
  ['the .deb', deb, programs.deb],
  ['the portable archive', archive, programs.archive],
])('%s', (_, { home, alone }, program) => {
  // The driver reaches the window through a local port.
  const window = () => alone(join(program, 'lodecast-app'), { network: true });

  test("holds the checkout's present build, readable by every user, and no link to elsewhere", () => {
    for (const part of ['out/main', 'out/preload', 'out/renderer', 'resources']) {
      const same = () => run('diff', '-rq', '-x*.map', join(checkout, part), join(program, 'resources/app', part));
      expect(same, 'First run: npm run package').not.toThrow();
    }
    const faults = '-lname /* -o -xtype l -o ! -perm -o=r -o ! -type l -perm -o=w';
    expect(run('find', program, ...faults.split(' '))).toBe('');
  });

  test('names every package that it carries in its notices', () => {
    const notices = readFileSync(join(program, 'THIRD-PARTY-NOTICES.txt'), 'utf8');
    const carried = run('find', join(program, 'resources/app/node_modules'), '-name', 'package.json')
      .split('\n')
      .filter((path) => /node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/.test(path))
      .map((path) => JSON.parse(readFileSync(path, 'utf8')))
      .map(({ name, version: carriedVersion }) => `${name} ${carriedVersion}`);
    if (notices.includes('==== libgcc '))
      expect(notices).toMatch(/GCC RUNTIME LIBRARY EXCEPTION.*GNU GENERAL PUBLIC LICENSE\s+Version 3/s);
    expect(carried).toContainEqual(expect.stringMatching(/^@tensorflow\/tfjs-node /));
    expect([...carried, 'vue', 'naive-ui'].filter((entry) => !notices.includes(`==== ${entry} `))).toEqual([]);
    expect(readdirSync(program)).toEqual(expect.arrayContaining(['LICENSE.electron.txt', 'LICENSES.chromium.html']));
  });

  test('does the main job on the command line, and the window opens that project', async () => {
    const project = doMainJobByCommand(alone(join(program, 'bin/lodecast')), home);
    await openInWindow(window(), home, project);
  });

  test('does the main job in the window', () => doMainJobInWindow(window(), home));
});

test('the .deb installs the command, the icon and the file association', () => {
  const installed = (path: string) => join(deb.folder, path);
  expect(run(installed(readlinkSync(installed('usr/bin/lodecast'))), '--version')).toContain(version);

  const entry = readFileSync(installed('usr/share/applications/lodecast.desktop'), 'utf8');
  const valueOf = (key: string) => new RegExp(`^${key}=(.*)$`, 'm').exec(entry)![1];
  expect(valueOf('Exec')).toBe('/opt/lodecast/lodecast-app %F');
  expect(existsSync(installed(`usr/share/icons/hicolor/512x512/apps/${valueOf('Icon')}.png`))).toBe(true);

  run('update-mime-database', installed('usr/share/mime'));
  const [, type] = /([^:\n]+):\*\.lodecast$/m.exec(readFileSync(installed('usr/share/mime/globs2'), 'utf8'))!;
  expect(valueOf('MimeType').split(';')).toContain(type);
});
