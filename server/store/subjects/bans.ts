import type { Ban } from '../../../shared/room/http-api.ts';
import type { Database } from '../database/database.ts';

declare module '../database/database.ts' {
  interface Tables {
    bans: Ban;
  }
}

export function banQueries(db: Database) {
  return {
    /** Oldest first. */
    all(): Promise<Ban[]> {
      return db
        .selectFrom('bans')
        .select(['address', 'name', 'bannedAt'])
        .orderBy('bannedAt')
        .orderBy('address')
        .execute();
    },

    /** An address that is banned already keeps its name and date. */
    async add(ban: Ban): Promise<void> {
      await db
        .insertInto('bans')
        .values(ban)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    },

    /** False if the address was not banned. */
    async remove(address: string): Promise<boolean> {
      const { numDeletedRows } = await db.deleteFrom('bans').where('address', '=', address).executeTakeFirstOrThrow();
      return numDeletedRows > 0;
    },
  };
}
