// npm run package [-- --gpu]: builds installers for this system into dist/. They need no network to install or run.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builderConfig } from './package/builder-config.mjs';
import { wrapForLinux } from './package/linux.mjs';
import { thirdPartyNotices } from './package/notices.mjs';
import { hasTensorflow } from './setup/binaries.mjs';
import { hasPackage, root, say } from './setup/processes.mjs';
import { ensureBuilt, ensureInstalled } from './setup/steps.mjs';

const gpu = process.argv.includes('--gpu');

// What is installed for every user must be readable by every user.
process.umask(0o022);
ensureInstalled({ retry: true });
if (process.platform === 'linux' && !hasTensorflow()) throw new Error('A Linux package must carry native TensorFlow.');
if (gpu && !hasPackage('@tensorflow/tfjs-node-gpu')) {
  throw new Error('First run: npm install --no-save --ignore-scripts=false @tensorflow/tfjs-node-gpu@4.22');
}
ensureBuilt();

const notices = join(root, 'dist/THIRD-PARTY-NOTICES.txt');
mkdirSync(join(root, 'dist'), { recursive: true });
writeFileSync(notices, thirdPartyNotices({ gpu }));

const { build } = await import('electron-builder');
const files = await build({ projectDir: root, config: builderConfig({ gpu, notices }) });
if (process.platform === 'linux') {
  const unpacked = join(root, process.arch === 'x64' ? 'dist/linux-unpacked' : `dist/linux-${process.arch}-unpacked`);
  files.push(...wrapForLinux(unpacked, gpu ? 'lodecast-gpu' : 'lodecast'));
}
for (const file of files) say(`wrote ${file}`);
