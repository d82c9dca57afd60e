import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { app, dialog, type BrowserWindow } from 'electron';
import { LodecastError } from '@shared/errors';
import type { Backend, BackendChoice, JobState, OperationEntry, ProjectState } from '@shared/session';
import type { AppState, JobRequest } from '@shared/window-state';
import { samples } from '../samples/registry';
import { Processes } from '../session/processes';
import { Session, type SessionOptions } from '../session/session';
import { PROJECT_EXTENSION } from './file-dialogs';
import { tell } from './ipc';
import { launchUtilityProcess } from './launcher';
import type { Preferences } from './preferences';

const MOST_RECENT = 7;
/** Long enough for the last job's results to have been drawn. */
const LULL_MILLISECONDS = 1000;

/** The window's open project and its jobs. */
export class Desk {
  /** Files written since launch. Only these are ever handed to another program. */
  readonly written = new Set<string>();
  readonly processes = new Processes(launchUtilityProcess, true);
  private current?: Session;
  private project?: ProjectState;
  private operations: OperationEntry[] = [];
  private backend?: Backend;
  private backendAsked = false;
  private lull?: NodeJS.Timeout;
  private requests = new Map<number, JobRequest>();

  constructor(
    readonly window: BrowserWindow,
    readonly preferences: Preferences,
    private readonly changed: (state: AppState) => void,
  ) {}

  get path(): string | undefined {
    return this.current?.path;
  }

  get session(): Session {
    if (this.current) return this.current;
    throw new LodecastError('cancelled', 'The project has been closed.');
  }

  state(): AppState {
    const { recent, backend: backendChoice } = this.preferences.values;
    return {
      project: this.project,
      recent: recent.filter((path) => existsSync(path)),
      samples: samples.map(({ id, title, description }) => ({ id, title, description })),
      written: [...this.written],
      operations: this.operations,
      backendChoice,
      backend: this.backend,
    };
  }

  announce(): void {
    if (this.window.isDestroyed()) return;
    const state = this.state();
    this.window.setTitle(this.path ? `${basename(this.path, `.${PROJECT_EXTENSION}`)} – Lodecast` : 'Lodecast');
    tell(this.window, 'state', state);
    this.changed(state);
  }

  /** False if the user chose to stay with a running job. A project that fails to open leaves the present one open. */
  async open(path: string, create?: SessionOptions['create']): Promise<boolean> {
    if (path === this.path) return true;
    if (!(await this.mayLeave('Open the other project'))) return false;
    const session: Session = new Session(path, {
      processes: this.processes,
      create,
      changed: (project) => {
        if (session !== this.current) return;
        this.project = project;
        this.announce();
      },
      job: (job) => session === this.current && this.announceJobs(job),
      curve: (_job, point) => tell(this.window, 'curve', point),
    });
    const previous = this.current;
    [this.current, this.project, this.requests] = [session, session.state(), new Map()];
    const recent = [path, ...this.preferences.values.recent.filter((other) => other !== path)];
    this.preferences.change({ recent: recent.slice(0, MOST_RECENT) });
    app.addRecentDocument(path);
    this.announce();
    // What fails here fails again, and is told, as soon as a view or a job needs it.
    this.learnOperations().catch(console.warn);
    this.learnBackendInLull();
    await previous?.close();
    return true;
  }

  /** False if the user chose to stay with a running job. */
  async close(leaving: string): Promise<boolean> {
    if (!(await this.mayLeave(leaving))) return false;
    const session = this.current;
    this.current = this.project = undefined;
    this.window.setProgressBar(-1);
    await session?.close().finally(() => this.announce());
    return true;
  }

  start(request: JobRequest): number {
    const { id } = this.session.start(request, this.preferences.values.backend);
    this.requests.set(id, request);
    this.announceJobs();
    return id;
  }

  /** A backend that does not load is refused, and the present one stays. */
  async chooseBackend(choice: BackendChoice): Promise<void> {
    try {
      this.backend = await this.processes.backendFor(choice);
      this.preferences.change({ backend: choice });
    } finally {
      this.announce();
    }
  }

  announceJobs(changed?: JobState): void {
    for (const path of changed?.result?.files ?? []) this.written.add(path);
    if (changed?.result?.files.length) this.announce();
    const jobs = (this.current?.jobs() ?? []).flatMap((job) => {
      const request = this.requests.get(job.id);
      return request ? { ...job, request } : [];
    });
    this.window.setProgressBar(jobs.find(({ status }) => status === 'running')?.fraction ?? -1);
    tell(this.window, 'jobs', jobs);
    this.learnBackendInLull();
  }

  private async learnOperations(): Promise<void> {
    if (this.operations.length === 0) this.operations = await this.session.operations();
    this.announce();
  }

  /** Loading TensorFlow keeps a core busy for a second or more, so it waits until nothing else needs one. */
  private learnBackendInLull(): void {
    clearTimeout(this.lull);
    if (this.backendAsked || this.activeJob()) return;
    this.lull = setTimeout(() => this.current && void this.learnBackend().catch(console.warn), LULL_MILLISECONDS);
  }

  private async learnBackend(): Promise<void> {
    this.backendAsked = true;
    const backend = await this.processes.backendFor(this.preferences.values.backend);
    // The user may have chosen another meanwhile.
    this.backend ??= backend;
    this.announce();
  }

  private activeJob(): JobState | undefined {
    return this.current?.jobs().find(({ status }) => status === 'running' || status === 'queued');
  }

  private async mayLeave(leaving: string): Promise<boolean> {
    const running = this.activeJob();
    if (!running) return true;
    const { response } = await dialog.showMessageBox(this.window, {
      type: 'question',
      message: `“${running.title}” is still running.`,
      detail: 'Leaving now cancels it. Everything that has finished is already saved.',
      buttons: ['Keep working', leaving],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    });
    return response === 1;
  }
}
