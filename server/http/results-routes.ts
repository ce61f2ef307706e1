import { Router } from 'express';
import { z } from 'zod';
import { RULES, SESSION_KINDS } from '../../shared/racing/rules/setup.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { Board, Leaderboard, ListedRace } from '../../shared/room/http-api.ts';
import { freeBytes } from '../free-bytes.ts';
import { layoutOf } from '../store/layout.ts';
import type { Store } from '../store/store.ts';
import { Downloads } from './downloads.ts';
import { checked, refuse } from './replies.ts';
import { resultsCsv } from './results-csv.ts';

const pageSize = z.coerce.number().int().min(1).max(100).default(20);
const kind = z
  .literal([...SESSION_KINDS, 'all'])
  .default('race')
  .transform((asked) => (asked === 'all' ? undefined : asked));
const filterQuery = z.object({ track: z.string().optional(), driver: z.string().optional(), kind });
const pageQuery = filterQuery.extend({ limit: pageSize, before: z.string().optional() });
const leaderboardQuery = z.object({
  limit: pageSize,
  rules: z.literal(RULES).default('classic'),
  layout: z.string().optional(),
});
const lapQuery = leaderboardQuery.pick({ rules: true }).extend({ name: z.string().regex(/^\P{Cc}{1,200}$/u) });

const REPLAY_GONE = "This race's replay is no longer stored.";

export function resultsRoutes(store: Store, tracks: readonly TrackSource[]): Router {
  const { races, leaderboards, replays } = store.queries;
  const find = async (id: string) => (await races.find(id)) ?? refuse(404, `There is no race with the id ${id}.`);
  const layoutCalled = (name: string) =>
    tracks
      .filter((track) => track.name === name)
      .map(layoutOf)
      .at(0);
  const downloads = new Downloads();
  const routes = Router();

  routes.get('/results', async (request, response) => {
    const query = checked(pageQuery, request.query);
    if (query.before !== undefined) await find(query.before);
    const page = resultsPage(store.races({ ...query, limit: query.limit + 1 }), query.limit);
    await downloads.send(response, page, () => response.type('json'));
  });

  routes.get('/results.csv', async (request, response) => {
    const csv = resultsCsv(store.races({ ...checked(filterQuery, request.query), limit: Infinity }));
    await downloads.send(response, csv, () => response.attachment('chicane-results.csv'));
  });

  routes.get('/results/:id', async (request, response) => response.json(await find(request.params.id)));

  routes.get('/leaderboards', async (_request, response) => {
    const boards = (await leaderboards.all()).flatMap((board): Board[] => {
      const raced = tracks.filter((track) => layoutOf(track) === board.layout);
      if (raced.length === 0) return [{ ...board, removed: true }];
      return raced.map(({ name, title }) => ({ ...board, track: name, trackTitle: title, removed: false }));
    });
    response.json({ boards });
  });

  routes.get('/leaderboards/:track', async (request, response) => {
    const { track } = request.params;
    const { rules, limit, layout } = checked(leaderboardQuery, request.query);
    const newestLayout =
      layoutCalled(track) ??
      (await leaderboards.all()).find((board) => board.track === track)?.layout ??
      refuse(404, `There is no track called ${track}.`);
    const bestLaps = await leaderboards.bestLaps(layout || newestLayout, rules, limit);
    response.json({ track, rules, bestLaps } satisfies Leaderboard);
  });

  routes.get('/leaderboards/:track/lap', async (request, response) => {
    const { track } = request.params;
    const { rules, name } = checked(lapQuery, request.query);
    const layout = layoutCalled(track) ?? refuse(404, `There is no track called ${track}.`);
    response.json({ lap: await leaderboards.lapOf(layout, rules, name) });
  });

  routes.get('/replays/:id', async (request, response) => {
    const { id, selfReported, kind } = await find(request.params.id);
    if (kind === 'trial') refuse(404, "A time trial's lap has a ghost, and no replay.");
    const why = selfReported ? 'Peer-to-peer races have no replay.' : REPLAY_GONE;
    const size = (await replays.sizeOf(id)) || refuse(404, why);
    async function* parts() {
      for (let part = 0, sent = 0; sent < size; part++) {
        const bytes = await replays.readPart(id, part);
        if (!bytes?.length) refuse(404, REPLAY_GONE);
        sent += bytes.length;
        yield bytes;
        freeBytes(bytes);
      }
    }
    await downloads.send(response, parts(), () => response.attachment(`${id}.replay`).set('Content-Length', `${size}`));
  });

  return routes;
}

/** A `ResultsPage`, written a race at a time: a hundred long races would take a whole tick to stringify. */
async function* resultsPage(races: AsyncIterable<ListedRace>, limit: number): AsyncGenerator<string> {
  const opening = '{"results":[';
  const ids: string[] = [];
  let next: string | null = null;
  for await (const race of races) {
    if (ids.length === limit) next = ids[limit - 1];
    else {
      yield (ids.length === 0 ? opening : ',') + JSON.stringify(race);
      ids.push(race.id);
    }
  }
  yield `${ids.length === 0 ? opening : ''}],"next":${JSON.stringify(next)}}`;
}
