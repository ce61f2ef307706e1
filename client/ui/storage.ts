// Web storage may be blocked, full or damaged, and the game must play all the same.

/** A record under one key, stamped with its format's version. */
export class StoredRecord {
  readonly #storage: () => Storage;
  readonly #key: string;
  readonly #version: number;

  /** `storage` is a function because merely naming `localStorage` throws where it is blocked. */
  constructor(storage: () => Storage, key: string, version: number) {
    this.#storage = storage;
    this.#key = key;
    this.#version = version;
  }

  /** Empty unless a record of this version is there. Its fields are unchecked. */
  read(): Record<string, unknown> {
    const record = this.#parse();
    return record.version === this.#version ? record : {};
  }

  /** Null removes the record. One that a newer release wrote is left for that release. False if nothing was stored. */
  write(fields: object | null): boolean {
    const { version } = this.#parse();
    if (typeof version === 'number' && version > this.#version) return false;
    try {
      if (fields) this.#storage().setItem(this.#key, JSON.stringify({ ...fields, version: this.#version }));
      else this.#storage().removeItem(this.#key);
      return true;
    } catch (error) {
      console.warn(`${this.#key} can't be stored, and lasts only while this page is open.`, error);
      return false;
    }
  }

  #parse(): Record<string, unknown> {
    try {
      return { ...JSON.parse(this.#storage().getItem(this.#key) ?? '{}') };
    } catch (error) {
      console.warn(`${this.#key} can't be read, so the defaults apply.`, error);
      return {};
    }
  }
}
