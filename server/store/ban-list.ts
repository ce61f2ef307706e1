// This server's copy of the bans, which follows the database.
import type { Ban } from '../../shared/room/http-api.ts';
import type { Backend } from './backend.ts';

export class BanList {
  readonly #queries: Backend['bans'];
  #bans: Ban[] = [];
  #onChange: (addresses: string[]) => void = () => {};
  /** Counts this server's own writes, so that a list which was read before one can't undo it. */
  #writes = 0;

  constructor(queries: Backend['bans']) {
    this.#queries = queries;
  }

  /** Oldest first. While the database is down, these are the last that were read. */
  all(): readonly Ban[] {
    return this.#bans;
  }

  /** Calls `listener` now, and after each change by any server on the same database. */
  follow(listener: (addresses: string[]) => void): void {
    this.#onChange = listener;
    listener(this.#bans.map(({ address }) => address));
  }

  /** The ban applies only once it is stored. `name` is the player's, for the host to know the address by. */
  async add(address: string, name: string | null): Promise<void> {
    const ban = { address, name, bannedAt: new Date().toISOString() };
    await this.#queries.add(ban);
    this.#writes++;
    if (!this.#bans.some((known) => known.address === address)) this.#set([...this.#bans, ban]);
  }

  /** False if the address was not banned. */
  async remove(address: string): Promise<boolean> {
    const wasBanned = await this.#queries.remove(address);
    this.#writes++;
    this.#set(this.#bans.filter((ban) => ban.address !== address));
    return wasBanned;
  }

  async refresh(): Promise<void> {
    const writes = this.#writes;
    const bans = await this.#queries.all();
    if (writes === this.#writes) this.#set(bans);
  }

  #set(bans: Ban[]): void {
    const isSame = bans.length === this.#bans.length && bans.every((ban, i) => ban.address === this.#bans[i].address);
    this.#bans = bans;
    if (!isSame) this.follow(this.#onChange);
  }
}
