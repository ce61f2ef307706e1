import { pipeline } from 'node:stream/promises';
import { Router } from 'express';
import { z } from 'zod';
import { RULES } from '../../shared/racing/rules/setup.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { Board, Leaderboard, ListedRace, RaceRecord, ResultsPage } from '../../shared/room/http-api.ts';
import { PacedReader } from '../store/paced-reader.ts';
import { layoutOf } from '../store/results-table.ts';
import type { Store } from '../store/store.ts';
import { checked, refuse } from './replies.ts';
import { resultsCsv } from './results-csv.ts';

const pageSize = z.coerce.number().int().min(1).max(100).default(20);
const trackQuery = z.object({ track: z.string().optional() });
const pageQuery = trackQuery.extend({ limit: pageSize, before: z.string().optional() });
const leaderboardQuery = z.object({
  limit: pageSize,
  rules: z.literal(RULES).default('classic'),
  layout: z.string().optional(),
});

export function resultsRoutes({ results, replays }: Store, tracks: readonly TrackSource[]): Router {
  const find = (id: string) => results.find(id) ?? refuse(404, `There is no race with the id ${id}.`);
  const listed = (race: RaceRecord): ListedRace => ({ ...race, hasReplay: replays.has(race.id) });
  const reader = new PacedReader(results);
  const layouts = new Map(tracks.map((track) => [track, layoutOf(track)]));
  const routes = Router();

  routes.get('/results', async (request, response) => {
    const query = checked(pageQuery, request.query);
    if (query.before !== undefined) find(query.before);
    await replays.settled();
    const races = await Array.fromAsync(reader.races({ ...query, limit: query.limit + 1 }));
    const page = races.slice(0, query.limit).map(listed);
    const next = races.length > page.length ? page[page.length - 1].id : null;
    response.json({ results: page, next } satisfies ResultsPage);
  });

  routes.get('/results.csv', async (request, response) => {
    const { track } = checked(trackQuery, request.query);
    await pipeline(resultsCsv(reader.races({ limit: Infinity, track })), response.attachment('chicane-results.csv'));
  });

  routes.get('/results/:id', async (request, response) => {
    await replays.settled();
    response.json(listed(find(request.params.id)));
  });

  routes.get('/leaderboards', (_request, response) => {
    const boards = results.boards().flatMap((board): Board[] => {
      const raced = tracks.filter((track) => layouts.get(track) === board.layout);
      if (raced.length === 0) return [{ ...board, removed: true }];
      return raced.map(({ name, title }) => ({ ...board, track: name, trackTitle: title, removed: false }));
    });
    response.json({ boards });
  });

  routes.get('/leaderboards/:track', (request, response) => {
    const { track } = request.params;
    const { rules, limit, layout } = checked(leaderboardQuery, request.query);
    const source =
      tracks.find(({ name }) => name === track) ??
      results.boards().find((board) => board.track === track) ??
      refuse(404, `There is no track called ${track}.`);
    const bestLaps = results.bestLaps(layout ? { layout } : source, rules, limit);
    response.json({ track, rules, bestLaps } satisfies Leaderboard);
  });

  routes.get('/replays/:id', async (request, response) => {
    const { id, selfReported } = find(request.params.id);
    const why = selfReported ? 'Peer-to-peer races have no replay.' : "This race's replay is no longer stored.";
    const replay = (await replays.read(id)) ?? refuse(404, why);
    response.attachment(`${id}.replay`).send(replay);
  });

  return routes;
}
