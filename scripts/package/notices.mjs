import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { capture, hasPackage, packageFolder, root } from '../setup/processes.mjs';

/** Development dependencies whose code the build puts into the window. */
const bundled = ['vue', 'pinia', 'naive-ui', '@fontsource-variable/inter', 'markdown-it'];

/** conda-forge's notices only name the licence of GCC's libraries. The Debian that assembled them has its text. */
function gccLicence() {
  const copyright = readFileSync('/usr/share/doc/libstdc++6/copyright', 'utf8');
  const exception = /^GCC RUNTIME LIBRARY EXCEPTION$.*?requirements of the license of GCC\./ms.exec(copyright);
  if (!exception) throw new Error("libstdc++6's copyright file lacks the GCC Runtime Library Exception");
  const title = '==== The licence of libstdc++, libgcc and libgomp (GPL-3.0-only WITH GCC-exception-3.1)';
  return [title, exception[0], readFileSync('/usr/share/common-licenses/GPL-3', 'utf8')].join('\n\n');
}

/** The licence of everything that a package carries. @param {{ gpu: boolean }} variant @returns {string} */
export function thirdPartyNotices({ gpu }) {
  const natives = ['@tensorflow/tfjs-node', ...(gpu ? ['@tensorflow/tfjs-node-gpu'] : [])];
  const selector = ['.prod', ...[...bundled, ...natives].flatMap((name) => [`#${name}`, `#${name} *`])].join(', ');
  const packages = JSON.parse(capture(process.execPath, [process.env.npm_execpath, 'query', selector]));
  const notices = packages
    .filter(({ location }) => location !== '')
    .map(({ name, version, license, location, author }) => {
      const files = readdirSync(join(root, location), { withFileTypes: true });
      const texts = files
        .filter((file) => file.isFile() && /^(licen[sc]e|notice|copying)/i.test(file.name))
        .map((file) => readFileSync(join(root, location, file.name), 'utf8').trim());
      if (texts.length === 0) {
        const by = author ? `By ${author.name ?? author}. ` : '';
        texts.push(`${by}It is published without a licence file, at https://www.npmjs.com/package/${name}`);
      }
      return [`==== ${name} ${version} (${license ?? 'licence below'})`, ...texts].join('\n\n');
    });

  const tensorflow = ['lib/napi-v8/NOTICES.txt', 'deps/LICENSE', 'deps/THIRD_PARTY_TF_C_LICENSES']
    .flatMap((file) => natives.filter(hasPackage).map((name) => join(packageFolder(name), file)))
    .filter(existsSync)
    .map((path) => readFileSync(path, 'utf8'));
  const gcc = tensorflow.some((text) => text.includes('GCC-exception-3.1), from conda-forge')) ? [gccLicence()] : [];
  const opening =
    'Lodecast carries the software below. The notices of Electron and Chromium are in LICENSE.electron.txt and LICENSES.chromium.html.';
  return [opening, ...new Set(notices.sort()), ...tensorflow, ...gcc].join('\n\n');
}
