// The store as it runs on its own thread: one database, its replays, and the queue of races to save.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { assembleReplay } from '../../shared/racing/replay/draft.ts';
import { encodeReplay } from '../../shared/racing/replay/format.ts';
import { pathsIn } from './data-folder.ts';
import type { Database } from './database/database.ts';
import { explain } from './errors.ts';
import type { FinishedRace, StampedRace } from './finished-race.ts';
import { recoverGhosts } from './recover-ghosts.ts';
import { ReplayFiles } from './replays/replay-files.ts';
import { ReplayRows } from './replays/replay-rows.ts';
import { ReplayStore } from './replays/replay-store.ts';
import { SaveQueue, type SaveTarget } from './save-queue.ts';
import { subjects } from './subjects/index.ts';
import { addRace } from './subjects/races.ts';
import type { Notice, StoreSettings, ThreadLog } from './thread/messages.ts';
import { WaitingFolder } from './waiting-folder.ts';

/** How long a stop waits for a database that does not answer: once for the last races, and once to disconnect. */
const CLOSE_LIMIT_MS = 1000;

const REPLAYS_VANISHED =
  'the folder replays/ has vanished, and with it the replays so far. Put it back if you can, and restart the server';
const RESULTS_VANISHED =
  'results.db holds no races, though replays/ holds replays. Restore it from a backup, or restart the server to accept the loss';

export type Backend = Awaited<ReturnType<typeof openBackend>>;

export async function openBackend(settings: StoreSettings, notify: (notice: Notice) => void) {
  const { dataDir, databaseUrl, replayStorageMb } = settings;
  const log: ThreadLog = (...line) => notify({ type: 'log', line });
  const paths = pathsIn(dataDir);
  const { db, check, close } =
    databaseUrl === null
      ? await (await import('./database/sqlite.ts')).openSqlite(paths.database)
      : await (await import('./database/postgres.ts')).openPostgres(databaseUrl);
  const files = databaseUrl === null ? new ReplayFiles(db, paths.replays) : null;
  const medium = files ?? new ReplayRows(db);
  const replays = new ReplayStore(db, medium, replayStorageMb * 1_000_000);

  const isEmpty = await holdsNoRaces(db);
  let resultsVanished = false;
  try {
    const listedBefore = await db.selectFrom('replays').select('id').limit(1).executeTakeFirst();
    const { found = 0, gone = 0 } = (await files?.reconcile()) ?? {};
    resultsVanished = isEmpty && found > 0 && !listedBefore;
    if (gone > 0) log('warn', { replays: gone }, 'replays have gone from replays/ since the last run');
    await recoverGhosts(db, medium, log);
    await replays.makeRoom(0);
  } catch (error) {
    log('error', { cause: explain(error).message }, 'the stored replays could not be counted and trimmed');
  }
  if (!files && isEmpty && existsSync(paths.database)) {
    log(
      'warn',
      { file: paths.database },
      'PostgreSQL holds no races. To bring these over, run `chicane data copy` now',
    );
  }

  const target: SaveTarget = {
    check,
    addReplay: (id, bytes) => replays.add(id, bytes),
    addRace: (race) => addRace(db, race),
  };
  const onWaiting = (raceId: string) => notify({ type: 'waiting', raceId });
  const queue = new SaveQueue(target, new WaitingFolder(paths.waiting), log, onWaiting);
  await queue.resume();

  return {
    ...subjects(db, replays),
    replays: {
      sizeOf: (id: string) => medium.sizeOf(id),
      readPart: (id: string, part: number) => medium.readPart(id, part),
    },
    control: {
      save(race: StampedRace, replay: FinishedRace['replay']) {
        return queue.save(race, replay && !ArrayBuffer.isView(replay) ? encodeReplay(assembleReplay(replay)) : replay);
      },
      /** Each problem is a sentence for the log. */
      async status() {
        const failure = await check().catch((error) => explain(error).message);
        const problems = [failure, files?.hasVanished && REPLAYS_VANISHED, resultsVanished && RESULTS_VANISHED];
        return { problems: problems.filter((problem) => typeof problem === 'string'), waitingRaces: queue.waiting };
      },
      async close() {
        await queue.close(sleep(CLOSE_LIMIT_MS));
        await Promise.race([close(), sleep(CLOSE_LIMIT_MS)]);
      },
    },
  };
}

async function holdsNoRaces(db: Database): Promise<boolean> {
  return (await db.selectFrom('races').select('number').limit(1).executeTakeFirst()) === undefined;
}
