import { existsSync } from 'node:fs';
import { copyFile, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { LodecastError } from '@shared/errors';
import { explainFileError } from '../project/file-errors';
import { partialPath, syncFolder } from '../project/partial-files';

/** Files written under temporary names beside their places, so that a failure leaves what was there. */
export class OutputFiles {
  private readonly temporaries = new Map<string, string>();
  private readonly earlierCopies = new Map<string, string>();
  private readonly revocable: string[] = [];

  constructor(private readonly projectPath: string) {}

  get paths(): string[] {
    return [...this.temporaries.keys()];
  }

  async claim(wanted: string): Promise<string> {
    const path = await realpath(wanted).catch(() => resolve(wanted));
    if (path === (await realpath(this.projectPath))) {
      throw new LodecastError('cannot-write', `${wanted} is the open project. Choose another name for the output.`);
    }
    if ((await stat(path).catch(() => undefined))?.isFile() === false) {
      throw new LodecastError('cannot-write', `${wanted} is a folder or a device. Give the name of a file.`);
    }
    const temporary = this.temporaries.get(path) ?? partialPath(path, extname(wanted));
    await writeFile(temporary, '').catch((error: unknown) => Promise.reject(explainFileError(error, wanted)));
    this.temporaries.set(path, temporary);
    return temporary;
  }

  /** With `revocably`, what is replaced is kept until `discard`, so that `revoke` can put it back. */
  async publish({ revocably = false } = {}): Promise<void> {
    for (const [path, temporary] of this.temporaries) {
      try {
        await syncFile(temporary);
        if (revocably && existsSync(path)) await this.keepEarlier(path);
      } catch (error) {
        throw explainFileError(error, path);
      }
    }
    for (const [path, temporary] of this.temporaries) {
      await rename(temporary, path).catch((error: unknown) => Promise.reject(explainFileError(error, path)));
      if (revocably) this.revocable.push(path);
      syncFolder(dirname(path));
    }
  }

  async revoke(): Promise<void> {
    await Promise.allSettled(
      this.revocable.map((path) => {
        const earlier = this.earlierCopies.get(path);
        return earlier ? rename(earlier, path) : rm(path);
      }),
    );
  }

  async discard(): Promise<void> {
    const leftovers = [...this.temporaries.values(), ...this.earlierCopies.values()];
    await Promise.allSettled(leftovers.map((temporary) => rm(temporary, { force: true })));
  }

  /** A copy, because moving the file aside would leave its place empty for a moment, and USB sticks have no hard links. */
  private async keepEarlier(path: string): Promise<void> {
    const copy = partialPath(path);
    this.earlierCopies.set(path, copy);
    await copyFile(path, copy);
    await syncFile(copy);
  }
}

async function syncFile(path: string): Promise<void> {
  await using file = await open(path, 'r+');
  await file.sync();
}
