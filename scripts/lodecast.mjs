#!/usr/bin/env node
// The `lodecast` command: runs the built command line on Electron's Node, finishing set-up on first use.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { hasElectron } from './setup/binaries.mjs';
import { root, say } from './setup/processes.mjs';
import { asNode, electronPath, ensureBuilt, ensureInstalled, isCheckout } from './setup/steps.mjs';

const commandLine = join(root, 'out/main/cli.js');
if (!isCheckout && !existsSync(commandLine)) {
  say(
    'npm did not build this copy, because its scripts were turned off. Install it again with --ignore-scripts=false.',
  );
  process.exit(1);
}
if (!existsSync(commandLine) || !hasElectron()) {
  ensureInstalled();
  if (isCheckout) ensureBuilt('main');
}

const child = spawn(electronPath(), [commandLine, ...process.argv.slice(2)], { stdio: 'inherit', env: asNode });
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
child.on('exit', (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
