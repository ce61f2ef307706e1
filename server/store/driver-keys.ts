import { createHash, randomBytes } from 'node:crypto';
import { KEY_BYTES } from '../../shared/room/drivers.ts';

export function newKey(): string {
  return randomBytes(KEY_BYTES).toString('hex');
}

/** A key is random and long, so its hash needs neither salt nor stretching. */
export function hashOfKey(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}
