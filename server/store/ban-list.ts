// Banned addresses, kept so that a restart lets nobody back in.
import type { DatabaseSync } from 'node:sqlite';

export class BanList {
  readonly #database: DatabaseSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
  }

  all(): string[] {
    return this.#database
      .prepare('SELECT address FROM bans ORDER BY banned_at')
      .all()
      .map(({ address }) => String(address));
  }

  add(address: string): void {
    this.#database.prepare('INSERT OR IGNORE INTO bans VALUES (?, ?)').run(address, new Date().toISOString());
  }

  remove(address: string): void {
    this.#database.prepare('DELETE FROM bans WHERE address = ?').run(address);
  }
}
