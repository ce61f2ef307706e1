// A driver is a name and the secret keys that prove it. docs/drivers.md has the rules.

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

/** `site` is the game's address, with its trailing slash. A browser sends no fragment, so no proxy logs the key. */
export function personalLink(site: string, key: string, room?: string): string {
  return `${site}${room ? `?room=${room}` : ''}#key=${key}`;
}
