import { stringify } from 'csv-stringify/sync';
import { Router } from 'express';
import type { Championship } from '../../shared/room/championship/api.ts';
import type { Store } from '../store/store.ts';
import { refuse } from './replies.ts';
import { SAFE_CSV } from './results-csv.ts';

export async function findChampionship(store: Store, id: string): Promise<Championship> {
  return (await store.queries.championships.find(id)) ?? refuse(404, `There is no championship with the id ${id}.`);
}

/** What anyone may read. The admin API has the same, since results may be private. */
export function championshipRoutes(store: Store): Router {
  return Router()
    .get('/championships', async (_request, response) => {
      response.json({ championships: await store.queries.championships.list() });
    })
    .get('/championships/:id.csv', async ({ params: { id } }, response) => {
      const csv = standingsCsv(await findChampionship(store, id));
      response.attachment('chicane-standings.csv').send(csv);
    })
    .get('/championships/:id', async ({ params: { id } }, response) =>
      response.json(await findChampionship(store, id)),
    );
}

function standingsCsv({ standings, rounds }: Championship): string {
  const header = ['position', 'name', 'points', 'wins', ...rounds.map((_, index) => `round${index + 1}`)];
  const rows = standings.map((row) => [row.position, row.name, row.points, row.finishes[0] ?? 0, ...row.pointsByRound]);
  return stringify([header, ...rows], { ...SAFE_CSV, bom: true });
}
