import { type RequestHandler, Router } from 'express';
import { z } from 'zod';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { AdminRoom, BanListing } from '../../shared/room/http-api.ts';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import { GuessLimit, networkOf, secretsMatch } from '../rooms/guess-limit.ts';
import type { RoomRegistry } from '../rooms/room-registry.ts';
import type { Store } from '../store/store.ts';
import { checked, refuse } from './replies.ts';

interface AdminParts {
  settings: Settings;
  log: Log;
  registry: RoomRegistry;
  store: Store;
}

const nextTrackBody = z.strictObject({ track: z.string().optional() }).default({});

export function adminRoutes(parts: AdminParts, trackNamed: (name: string) => TrackSource): Router {
  const { registry, store, log } = parts;
  const noPlayer = (id: string) => refuse(404, `No player with the id ${id} is on this server.`);
  const roomOf = (code: string) =>
    registry.rooms().find((room) => room.code === code.toUpperCase()) ??
    refuse(404, `No room ${code} is on this server.`);
  const routes = Router().use(tokenCheck(parts));

  routes.get('/rooms', (_request, response) => response.json({ rooms: registry.rooms().map(published) }));
  routes.get('/bans', (_request, response) => {
    const details = store.bans.all();
    response.json({ bans: details.map(({ address }) => address), details } satisfies BanListing);
  });

  routes.post('/players/:id/kick', ({ params: { id } }, response) => {
    if (!registry.kick(id)) noPlayer(id);
    log.info({ player: id }, 'the admin kicked a player');
    response.status(204).end();
  });

  routes.post('/players/:id/ban', async ({ params: { id } }, response) => {
    const players = registry.rooms().flatMap((room) => room.players);
    const player = players.find((player) => player.id === id) ?? noPlayer(id);
    const address = networkOf(player.address);
    await store.bans.add(address, player.name);
    log.info({ player: id, address }, 'the admin banned an address');
    response.json({ address });
  });

  routes.delete('/bans/:address', async ({ params: { address } }, response) => {
    if (!(await store.bans.remove(address))) refuse(404, `${address} is not banned.`);
    log.info({ address }, 'the admin lifted a ban');
    response.status(204).end();
  });

  routes.post('/rooms/:code/next-track', ({ params, body }, response) => {
    const { track } = checked(nextTrackBody, body);
    registry.nextTrack(roomOf(params.code).code, track === undefined ? undefined : trackNamed(track).name);
    log.info({ track }, 'the admin changed a track');
    response.status(204).end();
  });

  routes.post('/rooms/:code/end-race', ({ params }, response) => {
    if (!registry.endRace(roomOf(params.code).code)) refuse(409, `No race is on in room ${params.code}.`);
    log.info('the admin ended a race');
    response.status(204).end();
  });

  return routes;
}

/** A member has more fields, which are the room's own business. */
function published({ players, ...room }: AdminRoom): AdminRoom {
  return {
    ...room,
    players: players.map(({ id, name, colour, spectating, address, transport, rttMs }) => ({
      id,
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
  const guesses = new GuessLimit(maxGuessesPerMinute);
  return (request, response, next) => {
    if (adminToken === null) refuse(404, 'The admin API is off. Set CHICANE_ADMIN_TOKEN to switch it on.');
    const address = request.ip ?? '';
    // Before the token is looked at, or the answer would still tell a right guess from a wrong one.
    if (guesses.isBlocked(address)) refuse(429, 'Too many wrong tokens came from your address. Wait a minute.');
    const token = /^Bearer +(\S+)$/i.exec(request.get('authorization') ?? '')?.[1];
    if (token !== undefined && secretsMatch(token, adminToken)) return next();
    response.set('WWW-Authenticate', 'Bearer');
    if (token === undefined) refuse(401, 'Send the admin token in the header `Authorization: Bearer TOKEN`.');
    guesses.miss(address);
    log.warn({ address }, 'a wrong admin token was sent');
    refuse(401, 'That is not the admin token.');
  };
}
