// npm run build [-- main]: builds the app, or its Node side alone.
import { say } from './setup/processes.mjs';
import { ensureBuilt, ensureNodeModules } from './setup/steps.mjs';

// npm passes --global on to the install inside its temporary clone, which then overwrites the copy being installed.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  say('npm cannot build a git URL with --global. Leave that out, or "npm pack" the URL and install the .tgz.');
  process.exit(1);
}

ensureNodeModules();
ensureBuilt(process.argv[2] === 'main' ? 'main' : 'all');
