import { join, resolve } from 'node:path';
import { app, Menu } from 'electron';
import { Desk } from './desk';
import { openPaths } from './files';
import { handlersFor } from './handlers';
import { answerRequests } from './ipc';
import { isolate, PAGE_URL } from './isolation';
import { reporting, updateMenu } from './menu';
import { Preferences } from './preferences';
import { createWindow } from './window';

/** The files that a double-click or a command line names. Unpackaged, the app's own folder comes first. */
function pathsIn(commandLine: string[], folder: string): string[] {
  const words = commandLine.filter((word) => !word.startsWith('-'));
  return words.slice(app.isPackaged ? 1 : 2).map((path) => resolve(folder, path));
}

async function start(): Promise<Desk> {
  await app.whenReady();
  const preferences = new Preferences(join(app.getPath('userData'), 'preferences.json'));
  const window = createWindow(preferences);
  const desk: Desk = new Desk(window, preferences, (state) => updateMenu(desk, state));
  answerRequests(window, handlersFor(desk));
  desk.announce();

  window.on('close', (event) => {
    if (!desk.path) return;
    event.preventDefault();
    void reporting(desk, async () => (await desk.close('Quit')) && window.close());
  });
  window.on('closed', () => {
    desk.processes.close();
    app.quit();
  });

  await window.loadURL(PAGE_URL);
  // One will build the forms and views, and the other run the first job.
  desk.processes.warm(2);
  return desk;
}

function run(): void {
  isolate();
  // A chart is painted once, which the processor does faster than a weak or emulated graphics card.
  app.commandLine.appendSwitch('disable-accelerated-2d-canvas');
  Menu.setApplicationMenu(null);
  const started = start();

  async function open(paths: string[]): Promise<void> {
    const desk = await started;
    if (desk.window.isMinimized()) desk.window.restore();
    desk.window.focus();
    await reporting(desk, () => openPaths(desk, paths));
  }

  app.on('second-instance', (_event, commandLine, folder) => open(pathsIn(commandLine, folder)));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    void open([path]);
  });
  void open(pathsIn(process.argv, process.cwd()));
}

if (app.requestSingleInstanceLock()) run();
else app.quit();
