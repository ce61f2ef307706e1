import { randomBytes } from 'node:crypto';

const ID_BYTES = 6;

/** The public id of a race, a driver, a championship or a penalty. */
export function newId(): string {
  return randomBytes(ID_BYTES).toString('hex');
}
