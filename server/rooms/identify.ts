// Who a request for a seat comes from.
import { within } from '../../shared/connection/platform.ts';
import { KEY_SHAPE } from '../../shared/room/drivers.ts';
import type { Credentials } from '../../shared/room/messages.ts';
import { cleanName } from '../../shared/room/names.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import type { DriverDirectory } from '../store/driver-directory.ts';
import { hashOfKey } from '../store/driver-keys.ts';
import { NODE_TIMERS } from '../transport/node-timers.ts';
import type { Guest } from './guarded-room.ts';

/** A database that is slower than this is treated as down, and the drivers that are known decide. */
const REFRESH_LIMIT_MS = 500;

export async function identify(
  drivers: DriverDirectory,
  { key, name, madeUpName, otherKeys = [] }: Credentials & { name?: string },
): Promise<Pick<Guest, 'name' | 'keyHash' | 'driverId' | 'takesOver'> | { refused: RefusalReason }> {
  if (key === undefined) return { name };
  if (!KEY_SHAPE.test(key)) return { refused: 'unknown-key' };
  const keyHash = hashOfKey(key);
  // The key may have been issued a moment ago.
  const isCurrent = drivers.withKeyHash(keyHash) !== undefined || (await refreshed(drivers));
  const driver = drivers.withKeyHash(keyHash);
  if (driver?.bannedAt) return { refused: 'driver-banned' };
  if (driver) return { name: driver.name, keyHash, driverId: driver.id, takesOver: name === undefined };
  if (name === undefined) return { refused: isCurrent ? 'unknown-key' : 'unavailable' };
  const otherDrivers = otherKeys.map((other) => drivers.withKeyHash(hashOfKey(other)));
  // A banned driver does not get back in by typing a new name.
  if (otherDrivers.some((other) => other?.bannedAt)) return { refused: 'driver-banned' };
  const owner = drivers.named(cleanName(name));
  // A browser that has not heard of a rename holds the right key under the old name.
  if (owner && otherDrivers.includes(owner))
    return identify(drivers, { key: otherKeys[otherDrivers.indexOf(owner)], name });
  return owner && !madeUpName ? { refused: 'name-taken' } : { name, keyHash };
}

/** The store reports its own faults. */
async function refreshed(drivers: DriverDirectory): Promise<boolean> {
  const [{ status }] = await Promise.allSettled([within(NODE_TIMERS, REFRESH_LIMIT_MS, drivers.refresh())]);
  return status === 'fulfilled';
}
