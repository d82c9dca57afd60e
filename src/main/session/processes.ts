import type { Backend, BackendChoice } from '@shared/session';
import { JobProcess, type Launcher } from '../jobs/job-process';

/** Hands out job processes. Some can be kept loaded and waiting, so that work starts without delay. */
export class Processes {
  private spares: JobProcess[] = [];

  constructor(
    private readonly launch: Launcher,
    private readonly keepSpare = false,
  ) {}

  warm(count = 1): void {
    this.spares = this.spares.filter(({ alive }) => alive);
    while (this.spares.length < count) this.spares.push(new JobProcess(this.launch));
  }

  take(): JobProcess {
    this.warm();
    const taken = this.spares.shift()!;
    if (this.keepSpare) this.warm();
    return taken;
  }

  /** The TensorFlow backend that this choice really gives on this machine, found by loading it. */
  async backendFor(choice: BackendChoice): Promise<Backend> {
    const process = new JobProcess(this.launch);
    try {
      return await process.serve({}).backend(choice);
    } finally {
      process.stop();
    }
  }

  close(): void {
    for (const spare of this.spares) spare.stop();
  }
}
