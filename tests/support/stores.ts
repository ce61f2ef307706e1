import { Store } from '../../server/store/store.ts';
import { keptLog } from './kept-log.ts';
import { useScratchFolder } from './scratch.ts';

/** Gives each test a data folder and a database of its own, and closes the stores that it opens on them. */
export function useStores(newDatabaseUrl = async () => null) {
  const dataDir = useScratchFolder();
  const opened = [];
  let databaseUrl;
  const settings = (changes = {}) => ({ dataDir: dataDir(), databaseUrl, replayStorageMb: 1, ...changes });
  const closeAll = () => Promise.all(opened.splice(0).map((store) => store.close()));

  async function open(changes = {}) {
    const { log, lines } = keptLog();
    const store = await Store.open(settings(changes), log);
    opened.push(store);
    return Object.assign(store, { logged: lines });
  }

  beforeEach(async () => {
    databaseUrl = await newDatabaseUrl();
  });
  afterEach(closeAll);
  return { open, closeAll, settings, dataDir };
}

/** Saves one after another, and gives the ids. */
export async function saveAll(store, races) {
  const ids = [];
  for (const race of races) ids.push((await store.saveRace(race)).id);
  return ids;
}

export const racesIn = (store) => Array.fromAsync(store.races({ limit: Infinity }));

/** Resolves once the race has had to wait. `stored` is what the save gives in the end. */
export function saveUntilWaiting(store, race) {
  return new Promise((resolve) => {
    const stored = store.saveRace(race, () => resolve({ stored }));
  });
}

export async function replayIn(store, id) {
  const { replays } = store.queries;
  const parts = [];
  for (let left = await replays.sizeOf(id); left > 0; left -= parts.at(-1).length) {
    parts.push(await replays.readPart(id, parts.length));
  }
  return Buffer.concat(parts);
}
