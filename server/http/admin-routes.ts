import { type RequestHandler, Router } from 'express';
import { z } from 'zod';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { AdminRoom, AdminRooms, BanListing } from '../../shared/room/http-api.ts';
import type { Cluster } from '../cluster.ts';
import type { Settings } from '../config/settings.ts';
import { networkOf } from '../limits/network-of.ts';
import { RateLimit } from '../limits/rate-limit.ts';
import { secretsMatch } from '../limits/secrets-match.ts';
import type { Log } from '../log.ts';
import { type AdminActions, type Ask, ClusterAdmin, type ClusterView } from '../rooms/cluster-admin.ts';
import { isCode } from '../rooms/room-codes.ts';
import type { RoomRegistry } from '../rooms/room-registry.ts';
import type { RoomReport } from '../rooms/room-report.ts';
import { reasonNotToBan } from '../shared-address.ts';
import type { Store } from '../store/store.ts';
import type { TrackCatalog } from '../tracks.ts';
import type { Webhook } from '../webhook/webhook.ts';
import { answered, findPlayer, findRoom } from './admin-lookups.ts';
import { championshipAdminRoutes } from './championship-admin-routes.ts';
import { moderationRoutes } from './driver-routes.ts';
import { penaltyRoutes } from './penalty-routes.ts';
import { checked, refuse } from './replies.ts';
import { sessionRoutes } from './session-routes.ts';
import { trackActions, trackRoutes } from './track-routes.ts';

interface AdminParts {
  settings: Settings;
  log: Log;
  registry: RoomRegistry;
  store: Store;
  catalog: TrackCatalog;
  webhook: Webhook;
  cluster: Cluster | undefined;
}

const nextTrackBody = z.strictObject({ track: z.string().optional() }).default({});

export function adminRoutes(parts: AdminParts, trackNamed: (name: string) => TrackSource): Router {
  const { settings, store, cluster, log } = parts;
  const admin = new ClusterAdmin(localActions(parts), cluster);
  const routes = Router().use(tokenCheck(parts), penaltyRoutes(parts), moderationRoutes(parts));

  /**
   * Repeats a change of bans or tracks on the other servers, each of which may have its own SQLite. True if it was true
   * on any. Servers on PostgreSQL share one database, and read the change from there.
   */
  async function tellOthers(view: ClusterView, tell: (ask: Ask) => Promise<boolean | null>): Promise<boolean> {
    if (settings.databaseUrl !== null) return false;
    const answers = await Promise.all(view.others.map(({ ask }) => tell(ask)));
    const missed = view.others.filter((_, index) => answers[index] === null).map(({ address }) => address);
    if (missed.length > 0) refuse(504, `That is done here, but the server at ${missed[0]} did not confirm it.`);
    return answers.includes(true);
  }

  routes.get('/rooms', async (_request, response) => {
    const { rooms, servers, unanswered, redisDown } = await admin.view();
    response.json({ rooms: rooms.map(({ room }) => room), servers, unanswered, redisDown } satisfies AdminRooms);
  });

  routes.get('/bans', (_request, response) => {
    const details = store.bans.all();
    response.json({ bans: details.map(({ address }) => address), details } satisfies BanListing);
  });

  routes.post('/players/:id/kick', async ({ params: { id } }, response) => {
    const { room, ask } = findPlayer(await admin.view(), id);
    if (!answered(room, await ask('kick', id))) refuse(404, `The player with the id ${id} has just left.`);
    log.info({ player: id }, 'the admin kicked a player');
    response.status(204).end();
  });

  routes.post('/players/:id/ban', async ({ params: { id } }, response) => {
    const view = await admin.view();
    const { player } = findPlayer(view, id);
    const reason = reasonNotToBan(player.address);
    if (reason) refuse(409, reason);
    const address = networkOf(player.address);
    await store.bans.add(address, player.name);
    log.info({ player: id, address }, 'the admin banned an address');
    await tellOthers(view, (ask) => ask('addBan', address, player.name));
    response.json({ address });
  });

  routes.delete('/bans/:address', async ({ params: { address } }, response) => {
    const liftedHere = await store.bans.remove(address);
    const liftedElsewhere = await tellOthers(await admin.view(), (ask) => ask('liftBan', address));
    if (!liftedHere && !liftedElsewhere) refuse(404, `${address} is not banned.`);
    log.info({ address }, 'the admin lifted a ban');
    response.status(204).end();
  });

  routes.post('/rooms/:code/next-track', async ({ params: { code }, body }, response) => {
    const { track: typed } = checked(nextTrackBody, body);
    const { room, ask } = findRoom(await admin.view(), code);
    if (isCode(room.code, 'round')) refuse(409, `Room ${room.code} is a championship's round. Edit the round instead.`);
    const track = typed === undefined ? null : trackNamed(typed).name;
    if (!answered(room, await ask('nextTrack', room.code, track))) {
      refuse(404, `Room ${room.code} has just closed, or its server has no such track.`);
    }
    log.info({ track }, 'the admin changed a track');
    response.status(204).end();
  });

  routes.post('/rooms/:code/end-race', async ({ params: { code } }, response) => {
    const { room, ask } = findRoom(await admin.view(), code);
    if (!answered(room, await ask('endRace', room.code))) refuse(409, `No race is on in room ${code}.`);
    log.info('the admin ended a race');
    response.status(204).end();
  });

  routes.use(championshipAdminRoutes(parts, admin), sessionRoutes(parts, admin));
  routes.use(trackRoutes(parts, async (tell) => tellOthers(await admin.view(), tell)));

  return routes;
}

function localActions({ registry, store, cluster }: AdminParts): AdminActions {
  return {
    rooms: () => registry.rooms().map((room) => asAdminRoom(room, cluster?.publicAddress ?? null)),
    kick: (id) => registry.kick(id),
    nextTrack: (code, track) => registry.nextTrack(code, track ?? undefined),
    endRace: (code) => registry.endRace(code),
    startSession: (code) => registry.startSession(code),
    refreshRound: async (code) =>
      (await registry
        .roundRoom(code)
        ?.refresh()
        .then(() => true)) ?? false,
    keyHolderOf: (code, id) => registry.roundRoom(code)?.keyHolderOf(id) ?? false,
    addBan: (address, name) => store.bans.add(address, name).then(() => true),
    liftBan: (address) => store.bans.remove(address),
    ...trackActions(store),
  };
}

/** Picks the API's fields, since a `Member` also has internal ones. */
function asAdminRoom({ players, ...room }: RoomReport, server: string | null): AdminRoom {
  return {
    ...room,
    server,
    players: players.map(({ id, driverId = null, name, colour, spectating, address, transport, rttMs }) => ({
      id,
      driverId,
      name,
      colour,
      spectating,
      address,
      transport,
      rttMs,
    })),
  };
}

function tokenCheck({ settings: { adminToken, maxGuessesPerMinute }, log }: AdminParts): RequestHandler {
  const guesses = new RateLimit(maxGuessesPerMinute);
  return (request, response, next) => {
    if (adminToken === null) refuse(404, 'The admin API is off. Set CHICANE_ADMIN_TOKEN to switch it on.');
    const address = request.ip ?? '';
    // Before the token is looked at, or the answer would still tell a right guess from a wrong one.
    if (guesses.isBlocked(address)) refuse(429, 'Too many wrong tokens came from your address. Wait a minute.');
    const token = /^Bearer +(\S+)$/i.exec(request.get('authorization') ?? '')?.[1];
    if (token !== undefined && secretsMatch(token, adminToken)) return next();
    response.set('WWW-Authenticate', 'Bearer');
    if (token === undefined) refuse(401, 'Send the admin token in the header `Authorization: Bearer TOKEN`.');
    guesses.count(address);
    log.warn({ address }, 'a wrong admin token was sent');
    refuse(401, 'That is not the admin token.');
  };
}
