import { KEY_BYTES, KEY_SHAPE, type KeyOwners } from '../../../shared/room/drivers.ts';
import { type Credentials, MAX_OTHER_KEYS } from '../../../shared/room/messages.ts';
import { cleanName, foldName } from '../../../shared/room/names.ts';
import { callApi } from '../../site/api.ts';
import { isMadeUpName } from '../preferences.ts';
import { StoredRecord } from '../storage.ts';

export interface NamedKey {
  name: string;
  key: string;
  /** Set once the server has said that the key is a driver's. */
  driverId?: string;
}

const FORMAT_VERSION = 1;

/** `crypto.getRandomValues` works on plain HTTP, where `crypto.subtle` and `randomUUID` are missing. */
export function newKey(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(KEY_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

function askOwners(keys: string[]): Promise<KeyOwners> {
  const headers = { 'content-type': 'application/json' };
  return callApi('key-owners', { method: 'POST', headers, body: JSON.stringify({ keys }) });
}

function isNamedKey(stored: unknown): stored is NamedKey {
  const { name, key } = Object(stored);
  return typeof name === 'string' && typeof key === 'string' && KEY_SHAPE.test(key);
}

/** A key for each name that this browser has used. None is dropped when a name changes or a link is opened. */
export class Keyring {
  readonly #record: StoredRecord;
  readonly #askOwners: typeof askOwners;
  /** The fallback for storage that is blocked or full. */
  #inMemory: NamedKey[] = [];

  constructor(storage = () => localStorage, ask = askOwners) {
    this.#record = new StoredRecord(storage, 'chicane.keys', FORMAT_VERSION);
    this.#askOwners = ask;
  }

  find(name: string): NamedKey | undefined {
    const folded = foldName(cleanName(name));
    const named = this.#all().filter((entry) => foldName(cleanName(entry.name)) === folded);
    return named.find(({ driverId }) => driverId) ?? named[0];
  }

  /** Makes it the most recently used, in place of any entry with the same key. */
  keep(entry: NamedKey): void {
    this.#write([entry, ...this.#all().filter(({ key }) => key !== entry.key)]);
  }

  /** A name that is new to this browser gets a new key. */
  credentialsFor(name: string): Credentials {
    this.keep(this.find(name) ?? { name, key: newKey() });
    const [key, ...otherKeys] = this.#recentKeys();
    return { key, otherKeys, madeUpName: isMadeUpName(name) };
  }

  /** Takes in the key of a personal link. Null if it is nobody's. Rejects with an `ApiError`. */
  async adopt(key: string): Promise<NamedKey | null> {
    const [owner] = (await this.#askOwners([key])).owners;
    if (!owner) return null;
    const entry = { name: owner.name, key, driverId: owner.id };
    this.keep(entry);
    return entry;
  }

  /** Learns whose the recent keys are now, and gives the driver whose key was kept under that name, if there is one. */
  async refresh(name: string): Promise<NamedKey | undefined> {
    const before = this.find(name);
    if (!before) return undefined;
    this.keep(before);
    const keys = this.#recentKeys();
    const { owners } = await this.#askOwners(keys);
    const updated = this.#all().map((entry) => {
      const owner = keys.includes(entry.key) ? owners[keys.indexOf(entry.key)] : undefined;
      return owner === undefined ? entry : { key: entry.key, name: owner?.name ?? entry.name, driverId: owner?.id };
    });
    this.#write(updated);
    return [updated.find(({ key }) => key === before.key), this.find(name)].find((entry) => entry?.driverId);
  }

  #recentKeys(): string[] {
    return this.#all()
      .slice(0, 1 + MAX_OTHER_KEYS)
      .map(({ key }) => key);
  }

  /** The most recently used first. Storage is read each time, since another tab may have added to it. */
  #all(): NamedKey[] {
    const { keys } = this.#record.read();
    const stored = Array.isArray(keys) ? keys.filter(isNamedKey) : [];
    return [...this.#inMemory.filter(({ key }) => !stored.some((entry) => entry.key === key)), ...stored];
  }

  #write(keys: NamedKey[]): void {
    this.#inMemory = keys;
    this.#record.write({ keys });
  }
}
