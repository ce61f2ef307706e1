import { Router } from 'express';
import { CHAMPIONSHIP_LIMITS as LIMITS } from '../../shared/room/championship/api.ts';
import type { Log } from '../log.ts';
import type { ClusterAdmin } from '../rooms/cluster-admin.ts';
import type { Store } from '../store/store.ts';
import type { TrackCatalog } from '../tracks.ts';
import { answered, findPlayer, isRaceOn, roomIfOpen } from './admin-lookups.ts';
import { championshipBodies } from './championship-bodies.ts';
import { championshipRoutes, findChampionship } from './championship-routes.ts';
import { checked, refuse } from './replies.ts';

const ROSTER_FULL = `The roster has ${LIMITS.drivers} drivers, which fills the grid. Remove one first; they keep their points.`;

interface Parts {
  store: Store;
  log: Log;
  catalog: TrackCatalog;
}

/** Making and changing championships. A round's room reads each change from the store within a second. */
export function championshipAdminRoutes({ store, log, catalog }: Parts, admin: ClusterAdmin): Router {
  const { championships, rounds } = store.queries;
  const bodies = championshipBodies(catalog.tracks);
  const findRound = async (code: string) =>
    (await rounds.find(code.toUpperCase())) ?? refuse(404, `There is no round with the code ${code}.`);
  const routes = Router().use(championshipRoutes(store));

  routes.post('/championships', async ({ body }, response) => {
    const created = await championships.create(checked(bodies.championship, body));
    log.info({ championship: created.id }, 'the admin made a championship');
    response.json(created);
  });

  routes.put('/championships/:id', async ({ params: { id }, body }, response) => {
    const settings = checked(bodies.settings, body);
    await findChampionship(store, id);
    await championships.change(id, settings);
    response.status(204).end();
  });

  routes.delete('/championships/:id', async ({ params: { id } }, response) => {
    await findChampionship(store, id);
    await championships.remove(id);
    log.info({ championship: id }, 'the admin removed a championship');
    response.status(204).end();
  });

  routes.post('/championships/:id/drivers', async ({ params: { id }, body }, response) => {
    const { name } = checked(bodies.driver, body);
    await findChampionship(store, id);
    const enrolled = await championships.enrol(id, name);
    response.json(enrolled === 'full' ? refuse(409, ROSTER_FULL) : enrolled);
  });

  routes.delete('/championships/:id/drivers/:driverId', async ({ params: { id, driverId } }, response) => {
    if (!(await championships.dropDriver(id, driverId))) refuse(404, `Driver ${driverId} is not on that roster.`);
    response.status(204).end();
  });

  routes.post('/players/:id/admit', async ({ params: { id } }, response) => {
    const { room, player, ask } = findPlayer(await admin.view(), id);
    const round = (await rounds.find(room.code)) ?? refuse(409, `Room ${room.code} is no round, so anyone may drive.`);
    const holder =
      answered(room, await ask('keyHolderOf', room.code, id)) ||
      refuse(409, `${player.name} has no driver's key here. Add them to the roster, and send them their link.`);
    const outcome = await championships.admit(round.championshipId, player.name, holder);
    if (outcome === 'full') refuse(409, ROSTER_FULL);
    if (outcome === 'name-taken') refuse(409, `Another driver has just taken the name ${player.name}.`);
    log.info({ player: id, championship: round.championshipId }, 'the admin put a watcher on a roster');
    response.status(204).end();
  });

  routes.post('/championships/:id/rounds', async ({ params: { id }, body }, response) => {
    const plan = checked(bodies.round, body);
    await findChampionship(store, id);
    const code = await championships.addRound(id, plan);
    response.json({ code: code ?? refuse(409, `A championship has ${LIMITS.rounds} rounds at most.`) });
  });

  routes.put('/rounds/:code', async ({ params, body }, response) => {
    const plan = checked(bodies.round, body);
    const { code } = await findRound(params.code);
    if (isRaceOn(roomIfOpen(await admin.view(), code)) || !(await rounds.replan(code, plan))) {
      refuse(409, 'That round has begun. To change it, first go back to its first session.');
    }
    response.status(204).end();
  });

  routes.delete('/rounds/:code', async ({ params }, response) => {
    const { code } = await findRound(params.code);
    await rounds.remove(code);
    log.info({ room: code }, 'the admin removed a round');
    response.status(204).end();
  });

  return routes;
}
