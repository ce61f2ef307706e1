import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const makeScratchFolder = () => mkdtempSync(join(tmpdir(), 'chicane-'));

export const removeFolder = (folder: string) => rmSync(folder, { recursive: true, force: true });

/** Gives each test an empty folder, and removes them all after the last. */
export function useScratchFolder(): () => string {
  const folders = [];
  beforeEach(() => void folders.push(makeScratchFolder()));
  afterAll(() => folders.forEach(removeFolder));
  return () => folders.at(-1);
}
