import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import type { PhotoFile } from './find-photos';
import type { FileHash } from './parts';

/** The project keeps only crops, so these hashes are what ties a result to its original files. */
export async function hashFiles(table: string | undefined, entries: { photo: PhotoFile }[]): Promise<FileHash[]> {
  const files = [...(table ? [{ path: table, name: basename(table) }] : []), ...entries.map(({ photo }) => photo)];
  const hashes: FileHash[] = [];
  for (const { path, name } of files) {
    const [hash, stream] = [createHash('sha256'), createReadStream(path, { highWaterMark: 2 ** 20 })];
    for await (const chunk of stream) hash.update(chunk as Buffer);
    hashes.push({ name, size: stream.bytesRead, sha256: hash.digest('hex') });
  }
  return hashes;
}
