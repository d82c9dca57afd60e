import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { afterAll } from 'vitest';
import { programPath } from '@main/paths';

export const checkout = resolve(programPath('.'));

/** A user's shell has none of what `npm run` and the test runner add, such as this checkout's npm settings and programs. */
const usersEnvironment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV|ELECTRON_RUN)/.test(name))),
  PATH: process.env
    .PATH!.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
};

export const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, {
    cwd: tmpdir(),
    env: usersEnvironment,
    encoding: 'utf8',
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  });

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** The checkout, and the home folder with the caches in it. Where Node itself is in the home folder, the caches alone. */
const isNodeAtHome = run('sh', '-c', 'command -v node').startsWith(homedir());
const caches = [process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), run('npm', 'config', 'get', 'cache').trim()];
export const hidden = [checkout, ...caches, ...(isNodeAtHome ? [] : [homedir()])].filter(existsSync);

/** A folder to install into, outside the checkout. Its name has a space, as users' folders do. */
export function installation() {
  const folder = mkdtempSync(join(tmpdir(), 'lodecast installed '));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  const home = join(folder, 'home');
  mkdirSync(home);

  /**
   * Writes a launcher for `program`, which then finds the checkout and the caches empty and, unless asked, no network.
   * The mounts are in a namespace of its own, so no other program sees them.
   */
  function alone(program: string, { network = false } = {}) {
    const hide = [...new Set(hidden)].sort().toReversed();
    const inside = [
      ...hide.map((path) => `mount -t tmpfs -o ro none ${quoted(path)}`),
      `exec unshare --map-user=${process.getuid!()} --map-group=${process.getgid!()} "$@"`,
    ].join(' && ');
    const launcher = join(folder, `alone-${basename(program)}`);
    const script = `#!/bin/sh
cd ${quoted(home)}
exec env -i HOME=${quoted(home)} PATH="$PATH" DISPLAY="$DISPLAY" XAUTHORITY="$XAUTHORITY" \\
  unshare --map-root-user --mount ${network ? '' : '--net'} sh -c ${quoted(inside)} sh ${quoted(program)} "$@"
`;
    writeFileSync(launcher, script, { mode: 0o755 });
    return launcher;
  }

  return { folder, home, alone };
}
