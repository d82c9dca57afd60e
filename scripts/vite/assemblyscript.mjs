import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { packageFolder, root } from '../setup/processes.mjs';

const cache = join(root, 'node_modules/.cache/assemblyscript');
// Warning 112 is about vectors passed to JavaScript, and kernels pass them only to one another.
const flags =
  '-O3 --enable simd,relaxed-simd --runtime stub --memoryBase 16 --noAssert --use abort= --disableWarning 112'.split(
    ' ',
  );

/**
 * Turns `import instantiate from './kernel.as.ts?wasm'` into a function that makes an instance of that file, compiled
 * to WebAssembly SIMD. A kernel may import other `.as.ts` files.
 * @returns {import('vite').Plugin}
 */
export function assemblyScript() {
  return {
    name: 'assemblyscript',
    enforce: 'pre',
    load: {
      filter: { id: /\.as\.ts\?wasm$/ },
      async handler(id) {
        const path = id.slice(0, -'?wasm'.length);
        for (const source of sourcesOf(path)) this.addWatchFile(source);
        return `let compiled;
export default function instantiate() {
  compiled ??= new WebAssembly.Module(Buffer.from('${(await compile(path)).toString('base64')}', 'base64'));
  return new WebAssembly.Instance(compiled).exports;
}`;
      },
    },
  };
}

/** A kernel's file and all that it imports. @param {string} path @returns {string[]} */
function sourcesOf(path) {
  const imports = [...readFileSync(path, 'utf8').matchAll(/ from '(.+\.as)';/g)];
  return [path, ...imports.flatMap(([, name]) => sourcesOf(join(dirname(path), `${name}.ts`)))];
}

/** @param {string} path @returns {Promise<Buffer>} */
async function compile(path) {
  const compiler = readFileSync(join(packageFolder('assemblyscript'), 'package.json'));
  const key = createHash('sha256').update(compiler).update(flags.join(' '));
  for (const source of sourcesOf(path)) key.update(readFileSync(source));
  const cached = join(cache, `${key.digest('hex')}.wasm`);
  if (!existsSync(cached)) {
    const { default: asc } = await import('assemblyscript/asc');
    const partial = `${cached}.${process.pid}`;
    mkdirSync(cache, { recursive: true });
    const { error } = await asc.main([basename(path), '--baseDir', dirname(path), '--outFile', 'out', ...flags], {
      stderr: process.stderr,
      writeFile: (_name, bytes) => writeFileSync(partial, bytes),
    });
    if (error) throw new Error(`${path} does not compile: ${error.message}`);
    renameSync(partial, cached);
  }
  return readFileSync(cached);
}
