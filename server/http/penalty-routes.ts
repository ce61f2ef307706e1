import { Router } from 'express';
import { z } from 'zod';
import {
  MAX_PENALTIES_PER_RESULT,
  MAX_PENALTY_MS,
  MAX_REASON_LENGTH,
  type Penalty,
} from '../../shared/racing/rules/penalties.ts';
import type { Log } from '../log.ts';
import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { postStandings } from '../webhook/standings-post.ts';
import type { Webhook } from '../webhook/webhook.ts';
import { checked, lineOfText, refuse } from './replies.ts';

const penaltyBody = z
  .strictObject({
    name: z.string(),
    reason: lineOfText(MAX_REASON_LENGTH),
    addMs: z.int().min(1).max(MAX_PENALTY_MS).optional(),
    disqualify: z.boolean().default(false),
    atMs: z.number().nullable().default(null),
  })
  .refine(({ addMs, disqualify }) => disqualify === (addMs === undefined), 'Give either addMs or disqualify: true');

/** Part of the admin API. */
export function penaltyRoutes({ store, log, webhook }: { store: Store; log: Log; webhook: Webhook }): Router {
  const { races, penalties } = store.queries;
  const noRace = (id: string) => refuse(404, `There is no race with the id ${id}.`);
  const find = async (id: string) => (await races.find(id)) ?? noRace(id);
  const post = (id: string, occasion: string) =>
    void postStandings(store, webhook, id, occasion).catch((err) =>
      log.warn({ err, race: id }, 'standings were not posted'),
    );
  const routes = Router();

  routes.get('/results/:id', async ({ params: { id } }, response) => response.json(await find(id)));

  routes.post('/results/:id/penalties', async ({ params: { id }, body }, response) => {
    const { name, reason, addMs, atMs } = checked(penaltyBody, body);
    const { entries } = await find(id);
    const entry =
      entries.find((entry) => entry.name === name) ??
      refuse(404, `${name} is not in that result. It has ${entries.map((entry) => entry.name).join(', ')}.`);
    const penalty: Penalty = {
      id: newId(),
      ...(addMs === undefined ? { disqualify: true } : { addMs }),
      reason,
      atMs,
      givenAt: new Date().toISOString(),
    };
    const outcome = await penalties.add(id, (entry.asRaced ?? entry).position, penalty);
    if (outcome === 'no-race') noRace(id);
    if (outcome === 'too-many') refuse(409, `A result can have ${MAX_PENALTIES_PER_RESULT} penalties at most.`);
    log.info({ race: id, penalty: penalty.id }, 'the admin gave a penalty');
    post(id, 'a penalty');
    response.json(penalty);
  });

  routes.delete('/results/:id/penalties/:penalty', async ({ params: { id, penalty } }, response) => {
    if (!(await penalties.remove(id, penalty))) refuse(404, `Race ${id} has no penalty with the id ${penalty}.`);
    log.info({ race: id, penalty }, 'the admin withdrew a penalty');
    post(id, 'a withdrawn penalty');
    response.status(204).end();
  });

  return routes;
}
