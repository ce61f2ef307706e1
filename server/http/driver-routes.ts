import { Router } from 'express';
import { z } from 'zod';
import type { DriverProfile, KeyOwners } from '../../shared/room/drivers.ts';
import { MAX_OTHER_KEYS } from '../../shared/room/messages.ts';
import { printable } from '../../shared/room/names.ts';
import { MAX_NAME_LENGTH } from '../../shared/room/view.ts';
import type { Log } from '../log.ts';
import { hashOfKey } from '../store/driver-keys.ts';
import type { Store } from '../store/store.ts';
import { checked, refuse } from './replies.ts';

const keysBody = z.object({ keys: z.array(z.string()).max(MAX_OTHER_KEYS + 1) });
const searchQuery = z.object({
  search: z.string().default(''),
  limit: z.coerce.number().int().min(1).max(100).default(20),
});
const nameBody = z.strictObject({
  name: z
    .string()
    .transform(printable)
    .refine((name) => name !== '', 'It has nothing visible in it')
    .refine((name) => [...name].length <= MAX_NAME_LENGTH, `It is longer than ${MAX_NAME_LENGTH} characters`),
});

const noDriver = (id: string) => refuse(404, `There is no driver with the id ${id}.`);

export function driverRoutes(store: Store): Router {
  const { drivers, careers } = store.queries;
  return (
    Router()
      .get('/drivers/:id', async ({ params: { id } }, response) => {
        const { name, createdAt } = (await drivers.find(id)) ?? noDriver(id);
        response.json({ id, name, createdAt, bestLaps: await careers.bestLaps(id) } satisfies DriverProfile);
      })
      // A key is never put in a path, where a proxy would log it.
      .post('/key-owners', async ({ body }, response) => {
        const hashes = checked(keysBody, body).keys.map(hashOfKey);
        // Only the database can say that a key is nobody's.
        if (!hashes.every((hash) => store.drivers.withKeyHash(hash))) await store.drivers.refresh();
        const owners = hashes.map((hash) => store.drivers.withKeyHash(hash));
        response.json({ owners: owners.map((at) => (at ? { id: at.id, name: at.name } : null)) } satisfies KeyOwners);
      })
  );
}

/** Part of the admin API. */
export function moderationRoutes({ store, log }: { store: Store; log: Log }): Router {
  const { drivers, careers, removals } = store.queries;
  const routes = Router();

  /** The change holds on this server before the host is answered. */
  async function changed<Driver extends { id: string }>(driver: Driver, what: string): Promise<Driver> {
    log.info({ driver: driver.id }, `the admin ${what}`);
    await store.drivers.refresh();
    return driver;
  }

  routes.get('/drivers', async ({ query }, response) => {
    const { search, limit } = checked(searchQuery, query);
    response.json(await careers.search(search, limit));
  });

  routes.post('/drivers', async ({ body }, response) => {
    response.json(await changed(await drivers.enrol(checked(nameBody, body).name), 'gave a driver a key'));
  });

  routes.post('/drivers/:id/rename', async ({ params: { id }, body }, response) => {
    const { name } = checked(nameBody, body);
    const driver = (await drivers.rename(id, name)) ?? noDriver(id);
    if (driver === 'taken') refuse(409, `Another driver has the name ${name}.`);
    response.json(await changed(driver, 'renamed a driver'));
  });

  routes.post('/drivers/:id/reissue', async ({ params: { id } }, response) => {
    response.json(await changed((await drivers.reissue(id)) ?? noDriver(id), "reissued a driver's link"));
  });

  routes.post('/drivers/:id/ban', async ({ params: { id } }, response) => {
    response.json(await changed((await drivers.setBanned(id, true)) ?? noDriver(id), 'banned a driver'));
  });

  routes.delete('/drivers/:id/ban', async ({ params: { id } }, response) => {
    response.json(await changed((await drivers.setBanned(id, false)) ?? noDriver(id), "lifted a driver's ban"));
  });

  routes.delete('/results/:id', async ({ params: { id } }, response) => {
    if (!(await removals.removeRace(id))) refuse(404, `There is no race with the id ${id}.`);
    log.info({ race: id }, 'the admin removed a result');
    response.status(204).end();
  });

  // The name is in the query, since a path can't hold a name such as "..".
  routes.delete('/results/:id/best-lap', async ({ params: { id }, query }, response) => {
    const { name } = checked(z.object({ name: z.string() }), query);
    if (!(await removals.removeBestLap(id, name))) refuse(404, `No leaderboard has a lap by ${name} from race ${id}.`);
    log.info({ race: id }, 'the admin removed a best lap');
    response.status(204).end();
  });

  return routes;
}
