// This server's copy of the drivers, which follows the database. Rooms ask only this, so they never wait.
import type { DriverRecord } from '../../shared/room/drivers.ts';
import { foldName } from '../../shared/room/names.ts';
import type { Backend } from './backend.ts';
import { type DriverRevision, REVISIONS_PER_READ } from './subjects/drivers.ts';

export class DriverDirectory {
  readonly #queries: Backend['drivers'];
  readonly #byId = new Map<string, DriverRevision>();
  readonly #byKeyHash = new Map<string, DriverRevision>();
  readonly #byFoldedName = new Map<string, DriverRevision>();
  #revision = 0;

  constructor(queries: Backend['drivers']) {
    this.#queries = queries;
  }

  withKeyHash(hash: string): DriverRecord | undefined {
    return this.#byKeyHash.get(hash);
  }

  named(name: string): DriverRecord | undefined {
    return this.#byFoldedName.get(foldName(name));
  }

  /** The store calls this several times a second. Call it after a write that must hold here at once. */
  async refresh(): Promise<void> {
    for (let count = REVISIONS_PER_READ; count === REVISIONS_PER_READ; ) {
      const revised = await this.#queries.revisedAfter(this.#revision);
      // Another refresh may have overtaken this one.
      for (const driver of revised) if (driver.revision > this.#revision) this.#apply(driver);
      count = revised.length;
    }
  }

  #apply(driver: DriverRevision): void {
    const before = this.#byId.get(driver.id);
    if (before) {
      for (const hash of before.keyHashes) this.#byKeyHash.delete(hash);
      // Someone else may have the old name by now.
      if (this.named(before.name) === before) this.#byFoldedName.delete(foldName(before.name));
    }
    this.#byId.set(driver.id, driver);
    this.#byFoldedName.set(foldName(driver.name), driver);
    for (const hash of driver.keyHashes) this.#byKeyHash.set(hash, driver);
    this.#revision = driver.revision;
  }
}
