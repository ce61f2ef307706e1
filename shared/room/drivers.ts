// A driver is a name and the secret keys that prove it. docs/drivers.md has the rules.
import type { Rules } from '../racing/rules/setup.ts';

/** A key is this many random bytes, in hexadecimal. */
export const KEY_BYTES = 16;
export const KEY_SHAPE = new RegExp(`^[0-9a-f]{${2 * KEY_BYTES}}$`);

export interface DriverRecord {
  /** Public, and the same for life. */
  id: string;
  name: string;
  /** ISO 8601, in UTC. */
  createdAt: string;
  bannedAt: string | null;
}

/** The server keeps only a key's hash, so this is the one time that it can be shown. */
export interface KeyedDriver extends DriverRecord {
  key: string;
}

/** A driver's row on one leaderboard. */
export interface DriverLap {
  track: string;
  trackTitle: string;
  layout: string;
  rules: Rules;
  timeMs: number;
  raceId: string;
  /** From 1. */
  rank: number;
}

export interface DriverProfile extends Omit<DriverRecord, 'bannedAt'> {
  bestLaps: DriverLap[];
}

export interface DriverListing {
  drivers: DriverRecord[];
  /** How many match, whether or not they are listed. */
  total: number;
}

/** In the order of the keys that were asked about. Null for a key that is nobody's. */
export interface KeyOwners {
  owners: (Pick<DriverRecord, 'id' | 'name'> | null)[];
}

/** `site` is the game's address, with its trailing slash. A browser sends no fragment, so no proxy logs the key. */
export function personalLink(site: string, key: string, room?: string): string {
  return `${site}${room ? `?room=${room}` : ''}#key=${key}`;
}
