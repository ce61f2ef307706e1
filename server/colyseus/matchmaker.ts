// Colyseus's matchmaker is driven directly. Its `Server` would add HTTP routes with no rate limits or bans.
import { setTimeout as sleep } from 'node:timers/promises';
import { format } from 'node:util';
import {
  LocalDriver,
  LocalPresence,
  type MatchMakerDriver,
  matchMaker,
  type Presence,
  type Room,
} from '@colyseus/core';
import { setLogger } from '@colyseus/core/Logger';
import { within } from '../../shared/connection/platform.ts';
import type { Reservation } from '../../shared/room/messages.ts';
import type { Log } from '../log.ts';
import { NODE_TIMERS } from '../transport/node-timers.ts';
import { unlistServer } from './servers.ts';

/** Players are told and races stored at once; only the tidying of Redis, which may be down, can take this long. */
const STOP_LIMIT_MS = 2000;
/** A lock is held for milliseconds. It expires so that a server which dies holding it stops nobody for long. */
const LOCK = { expiresS: 5, retryMs: 25 };

export interface MatchmakerOptions {
  log: Log;
  /** Shares the list of rooms with other servers. `publicAddress` is this one's, as `host:port/prefix`. */
  cluster?: { presence: Presence; driver: MatchMakerDriver; publicAddress: string };
}

export async function startMatchmaker({ cluster, log }: MatchmakerOptions): Promise<void> {
  // Colyseus reports every client's bad frame as an error. A room's own failures are logged by the room.
  const debug = (...words: unknown[]) => log.debug({ colyseus: format(...words) }, 'Colyseus reported');
  setLogger({ trace: debug, debug, info: debug, warn: debug, error: debug });
  await matchMaker.setup(
    cluster?.presence ?? new LocalPresence(),
    cluster?.driver ?? new LocalDriver(),
    cluster?.publicAddress,
  );
  await matchMaker.accept();
}

export async function stopMatchmaker(
  { cluster, log }: MatchmakerOptions,
  roomsClosing: Promise<unknown>[],
): Promise<void> {
  const stopping = Promise.all(roomsClosing).then(() =>
    Promise.all([matchMaker.gracefullyShutdown(), unlistServer(matchMaker.processId)]),
  );
  await within(NODE_TIMERS, STOP_LIMIT_MS, stopping).catch((err) => log.warn({ err }, 'the rooms were not unlisted'));
  // The timers of the statistics and of a local presence would keep the process alive.
  matchMaker.stats.clearAutoPersistInterval();
  matchMaker.stats.reset();
  if (!cluster) matchMaker.presence.shutdown();
}

export function defineRoomType(name: string, type: new () => Room): void {
  matchMaker.defineRoomType(name, type);
}

/** Makes the room on this server, with an id of our choice. Colyseus's public call would choose both itself. */
export async function createRoom(type: string, roomId: string, options: object): Promise<void> {
  await matchMaker.handleCreateRoom(type, options, undefined, roomId);
}

/** Runs `work` while no other caller, on any server that shares the list of rooms, holds the lock of that name. */
export async function whileLocked<Value>(name: string, work: () => Promise<Value>): Promise<Value> {
  const { presence } = matchMaker;
  const key = `chicane:lock:${name}`;
  // Each increment renews the expiry, so those who wait only read.
  while ((await presence.hget(key, 'takers')) || (await presence.hincrbyex(key, 'takers', 1, LOCK.expiresS)) > 1) {
    await sleep(LOCK.retryMs);
  }
  return work().finally(() => presence.del(key));
}

/** Whether any server lists the room. */
export async function isRoomListed(roomId: string): Promise<boolean> {
  return matchMaker.driver.has(roomId);
}

/** The metadata of the public rooms of every server. */
export async function publicListings<Metadata>(type: string): Promise<Metadata[]> {
  return (await matchMaker.query({ name: type, private: false })).map(({ metadata }) => metadata);
}

/** Calls a room's method on whichever server has the room. Arguments and answer travel as JSON. */
export const callRoom = matchMaker.remoteRoomCall;

/** Reserves a seat in a room of this server. `options` reach the room's `onJoin`, and `auth` is put on the client. */
export async function reserveSeat(room: Room, sessionId: string, options: object, auth: object): Promise<Reservation> {
  const { processId, publicAddress } = matchMaker;
  const place = { name: room.roomName, roomId: room.roomId, processId, publicAddress };
  await matchMaker.reserveSeatFor({ ...place, clients: 0, maxClients: 0 }, options, { ...auth, sessionId });
  return { ...place, sessionId };
}
