// Other people's data is no part of the project. docs/testing.md says where it comes from, and where it goes.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A folder of it, and a `describe` that is reported as skipped if the folder is not there. */
export function outsideData(name) {
  const dir = resolve('../shared', name);
  return { dir, describeWithData: existsSync(dir) ? describe : describe.skip };
}
