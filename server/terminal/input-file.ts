// Files that a user names on the command line. Every failure is a `UsageError` that names the file.
import { closeSync, openSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { UsageError } from './usage.ts';

const MIB = 1024 * 1024;
const CHUNK_BYTES = MIB;
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};

/** It stops at the limit, so a pipe or a device that never ends is refused too. */
export function readInput(path: string, maxBytes: number): Buffer {
  const chunks = [];
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    for (let total = 0, size = -1; size !== 0; total += size) {
      if (total > maxBytes) throw new Error(`it is over the limit of ${maxBytes / MIB} MB`);
      const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
      size = readSync(descriptor, chunk);
      chunks.push(Buffer.from(chunk.subarray(0, size)));
    }
    return Buffer.concat(chunks);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UsageError(`${path} can't be read: ${CAUSES[code ?? ''] ?? message}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** UTF-8, or the UTF-16 with a byte-order mark that Windows tools write. Every line ends in `\n`. */
export function readInputText(path: string, maxBytes: number): string {
  return legacyHookDecode(readInput(path, maxBytes)).replace(/\r\n?/g, '\n');
}
