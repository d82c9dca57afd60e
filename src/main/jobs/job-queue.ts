import { toFailure } from '@shared/errors';
import type { BackendChoice, CurvePoint, JobState } from '@shared/session';
import type { Chunk, ProjectFile } from '../project/project-file';
import type { JobProcess } from './job-process';
import { OutputFiles } from './output-files';
import type { FormRequest, Host } from './protocol';

export interface JobListener {
  job(state: JobState): void;
  curve(jobId: number, point: CurvePoint): void;
}

export interface StartedJob {
  id: number;
  /** Settles with the job's last state, whatever became of it. */
  finished: Promise<JobState>;
}

/** Time left is a guess until a job has run this long and this far. */
const SETTLED = { seconds: 1, fraction: 0.02 };

/** Runs jobs one at a time, since each uses every core, each in a process of its own. */
export class JobQueue {
  private readonly states = new Map<number, JobState>();
  private last: Promise<unknown> = Promise.resolve();
  private running?: { id: number; process: JobProcess };

  constructor(
    private readonly file: ProjectFile,
    private readonly takeProcess: () => JobProcess,
    private readonly listener: JobListener,
  ) {}

  get jobs(): JobState[] {
    return [...this.states.values()];
  }

  start(request: FormRequest, backend: BackendChoice): StartedJob {
    const id = this.states.size + 1;
    const { operation } = request;
    this.update(id, { id, operation, title: operation, status: 'queued', fraction: 0, stage: '' });
    const finished = this.last.then(async () => {
      if (this.states.get(id)!.status === 'queued') await this.run(id, request, backend);
      return this.states.get(id)!;
    });
    this.last = finished;
    return { id, finished };
  }

  /** Too late once the job is being committed. */
  cancel(id: number): void {
    if (this.running?.id === id) this.running.process.stop();
    else if (this.states.get(id)?.status === 'queued') this.update(id, { status: 'cancelled' });
  }

  async cancelAll(): Promise<void> {
    for (const id of this.states.keys()) this.cancel(id);
    await this.last;
  }

  private async run(id: number, request: FormRequest, backend: BackendChoice): Promise<void> {
    const outputs = new OutputFiles(this.file.path);
    const staged: Chunk[] = [];
    const process = this.takeProcess();
    this.running = { id, process };
    this.update(id, { status: 'running' });
    let ending: Partial<JobState>;
    try {
      const service = process.serve(this.hostFor(id, staged, outputs));
      const { changes, result } = await service.run(this.file.state(), request, backend);
      process.stop();
      this.update(id, { stage: 'Saving', secondsLeft: undefined });
      // An export changes nothing in the project, and so works on one that is read-only.
      if (Object.keys(changes).length === 0) await outputs.publish();
      else await this.file.commit(changes, staged, () => outputs.publish({ revocably: true }));
      ending = { status: 'done', fraction: 1, result: { ...result, files: outputs.paths } };
    } catch (error) {
      // The commit itself can fail after the files have taken their places.
      await outputs.revoke();
      const failure = toFailure(error);
      ending = { status: failure.code === 'cancelled' ? 'cancelled' : 'failed', failure };
    }
    process.stop();
    await outputs.discard();
    this.running = undefined;
    this.update(id, { ...ending, stage: '', secondsLeft: undefined });
  }

  private hostFor(id: number, staged: Chunk[], outputs: OutputFiles): Host {
    const startedAt = performance.now();
    const whileRunning = (change: Partial<JobState>): void => {
      if (this.running?.id === id) this.update(id, change);
    };
    return {
      readChunk: (address) => this.file.readChunk(address),
      stageChunk: (chunk) => void staged.push(chunk),
      claimOutput: (path) => outputs.claim(path),
      recall: (job, step) => this.file.recall(job, step),
      keep: (job, step, value) => this.file.keep(job, step, value),
      titled: (title) => whileRunning({ title }),
      curve: (point) => this.listener.curve(id, point),
      usingBackend: (backend) => whileRunning({ backend }),
      progress: (fraction, stage = '') => {
        const seconds = (performance.now() - startedAt) / 1000;
        const settled = seconds > SETTLED.seconds && fraction > SETTLED.fraction;
        whileRunning({ fraction, stage, secondsLeft: settled ? (seconds * (1 - fraction)) / fraction : undefined });
      },
    };
  }

  private update(id: number, change: Partial<JobState>): void {
    const state = { ...this.states.get(id)!, ...change };
    this.states.set(id, state);
    this.listener.job(state);
  }
}
