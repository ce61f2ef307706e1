// What the webhook hears of races: results, standings and track records.

import { formatTime } from '../../shared/racing/format-time.ts';
import type { ListedRace } from '../../shared/room/http-api.ts';
import { formatCount } from '../../shared/text/format-count.ts';
import type { Log } from '../log.ts';
import type { FinishedRace, SaveRace } from '../store/finished-race.ts';
import { layoutOf } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import type { Post } from './payload.ts';
import { postStandings } from './standings-post.ts';
import type { Webhook } from './webhook.ts';

/** The store's `saveRace`, which also posts each race once it is stored. The save waits for none of that. */
export function savingAndPosting(store: Store, webhook: Webhook, log: Log): SaveRace {
  async function post(id: string, { setup: { track, rules } }: FinishedRace): Promise<void> {
    const [race, [record, runnerUp]] = await Promise.all([
      store.queries.races.find(id),
      store.queries.leaderboards.bestLaps(layoutOf(track), rules, 2),
    ]);
    if (race?.kind === 'race' || race?.kind === 'qualifying') webhook.post(resultPost(race));
    if (race?.kind === 'race') await postStandings(store, webhook, id, 'a race');
    if (record?.raceId !== id) return;
    webhook.post({
      title: `Track record at ${track.title}${rules === 'arcade' ? ', arcade rules' : ''}`,
      rows: [record, runnerUp].flatMap((lap, index) =>
        lap ? [[`${index + 1}`, formatTime(lap.timeMs), lap.name]] : [],
      ),
      path: `results?id=${id}`,
    });
  }

  return async (race, onWaiting) => {
    const stored = await store.saveRace(race, onWaiting);
    if (stored && webhook.isOn) {
      post(stored.id, race).catch((err) => log.warn({ err, race: stored.id }, 'a result was not posted'));
    }
    return stored;
  };
}

function resultPost({ id, kind, trackTitle, laps, selfReported, entries }: ListedRace): Post {
  const what = kind === 'race' ? `Race at ${trackTitle}, ${formatCount(laps, 'lap')}` : `Qualifying at ${trackTitle}`;
  const noTime = kind === 'race' ? 'DNF' : 'no time';
  return {
    title: selfReported ? `${what} (self-reported)` : what,
    rows: entries.map(({ position, timeMs, name }) => [
      `${position}`,
      timeMs === null ? noTime : formatTime(timeMs),
      name,
    ]),
    path: `results?id=${id}`,
  };
}
