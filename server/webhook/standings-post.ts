import type { Store } from '../store/store.ts';
import type { Webhook } from './webhook.ts';

/** Posts the table of the championship that a race counts for, if there is one. `occasion` ends the title. */
export async function postStandings(store: Store, webhook: Webhook, raceId: string, occasion: string): Promise<void> {
  const { rounds, championships } = store.queries;
  const id = webhook.isOn && (await rounds.championshipOf(raceId));
  const championship = id && (await championships.find(id));
  if (!championship) return;
  const round = championship.rounds.findIndex(({ sessions }) => sessions.some((session) => session.raceId === raceId));
  webhook.post({
    title: `${championship.name}: standings after ${occasion} in round ${round + 1}`,
    rows: championship.standings.map(({ position, points, name }) => [`${position}`, `${points} pts`, name]),
    path: `championship?id=${id}`,
  });
}
