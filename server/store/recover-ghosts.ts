// Laps from before ghosts were kept get theirs from their replays, while those still exist.
import type { Database } from './database/database.ts';
import { PART_BYTES, type ReplayMedium } from './replays/replay-store.ts';
import type { ThreadLog } from './thread/messages.ts';

export async function recoverGhosts(db: Database, medium: ReplayMedium, log: ThreadLog): Promise<void> {
  const races = await db
    .selectFrom('bestLaps')
    .innerJoin('races', 'races.number', 'bestLaps.race')
    .innerJoin('replays', 'replays.id', 'races.id')
    .select(['races.number', 'races.id', 'replays.size'])
    .distinct()
    .where('ghost', 'is', null)
    .execute();
  if (races.length === 0) return;
  // Most starts need neither, and they are a third of what this thread would load.
  const { decodeReplay } = await import('../../shared/racing/replay/reader.ts');
  const { ghostsOfReplay } = await import('../../shared/racing/replay/replay-ghosts.ts');
  for (const { number, id, size } of races) {
    try {
      const parts = Array.from({ length: Math.ceil(size / PART_BYTES) }, (_, part) => medium.readPart(id, part));
      const replay = decodeReplay(Buffer.concat((await Promise.all(parts)).filter((part) => part !== null)));
      for (const ghost of ghostsOfReplay(replay).values()) {
        await db
          .updateTable('bestLaps')
          .set({ ghost: JSON.stringify(ghost) })
          .where('race', '=', number)
          .where('timeMs', '=', ghost.lapMs)
          .execute();
      }
    } catch (error) {
      log('warn', { race: id, cause: String(error) }, 'no ghost could be taken from a replay');
    }
  }
}
