import { Router } from 'express';
import { z } from 'zod';
import { afterBreak } from '../../shared/room/championship/round.ts';
import type { Log } from '../log.ts';
import type { ClusterAdmin } from '../rooms/cluster-admin.ts';
import type { Store } from '../store/store.ts';
import { answered, findRoom, isRaceOn, roomIfOpen } from './admin-lookups.ts';
import { checked, refuse } from './replies.ts';

const restartBody = z.strictObject({ session: z.int().min(0).optional() }).default({});

/** The admin starts, holds and restarts sessions. A round's change is stored first, so its room need not be open. */
export function sessionRoutes({ store, log }: { store: Store; log: Log }, admin: ClusterAdmin): Router {
  const { rounds } = store.queries;
  const routes = Router();

  async function locate(typed: string) {
    const code = typed.toUpperCase();
    const round = (await rounds.find(code)) ?? refuse(404, `There is no round with the code ${typed}.`);
    const open = roomIfOpen(await admin.view(), code);
    // A room that misses this reads the store by itself a moment later.
    return { code, round, open, tellRoom: () => open?.ask('refreshRound', code) };
  }

  routes.post('/rooms/:code/start', async ({ params }, response) => {
    const code = params.code.toUpperCase();
    const [round, view] = await Promise.all([rounds.find(code), admin.view()]);
    const open = round ? roomIfOpen(view, code) : findRoom(view, code);
    if (isRaceOn(open)) refuse(409, `A session is on in room ${code}.`);
    if (round && round.session >= round.sessions.length) refuse(409, 'Every session of that round has been run.');
    if (round) {
      await rounds.setStart(code, { held: false, dueAt: new Date().toISOString() });
      await open?.ask('refreshRound', code);
    }
    const started = open !== undefined && answered(open.room, await open.ask('startSession', code));
    if (!started && !round) refuse(409, `Nobody in room ${code} is there to drive.`);
    log.info({ room: code, started }, 'the admin started a session');
    response.status(started ? 200 : 202).json({ started });
  });

  routes.post('/rooms/:code/hold', async ({ params }, response) => {
    const { code, tellRoom } = await locate(params.code);
    await rounds.setStart(code, { held: true, dueAt: null });
    await tellRoom();
    log.info({ room: code }, 'the admin held a round');
    response.status(204).end();
  });

  routes.post('/rooms/:code/resume', async ({ params }, response) => {
    const { code, round, tellRoom } = await locate(params.code);
    const hasBegun = round.session > 0 || Date.parse(round.startsAt ?? '') < Date.now();
    if (round.held) await rounds.setStart(code, { held: false, dueAt: hasBegun ? afterBreak(Date.now()) : null });
    await tellRoom();
    log.info({ room: code }, 'the admin resumed a round');
    response.status(204).end();
  });

  routes.post('/rooms/:code/restart', async ({ params, body }, response) => {
    const asked = checked(restartBody, body).session;
    const { code, round, open, tellRoom } = await locate(params.code);
    const latest = isRaceOn(open) ? Math.min(round.session, round.sessions.length - 1) : round.session - 1;
    const session = asked ?? latest;
    if (session < 0 || session > latest) refuse(409, 'That session has not begun, so there is nothing to restart.');
    // The drivers of a session that ended long ago may be anywhere, so that one waits for the host.
    await rounds.restart(code, { session, held: round.held || !isRaceOn(open), dueAt: afterBreak(Date.now()) });
    await tellRoom();
    log.info({ room: code, session }, 'the admin restarted a session');
    response.status(204).end();
  });

  return routes;
}
