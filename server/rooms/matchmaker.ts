// Colyseus's matchmaker is driven directly. Its `Server` would add HTTP routes that know no limit and no address.
import { format } from 'node:util';
import { LocalDriver, LocalPresence, matchMaker } from '@colyseus/core';
import { setLogger } from '@colyseus/core/Logger';
import { within } from '../../shared/connection/platform.ts';
import { NODE_TIMERS } from '../transport/node-timers.ts';
import type { RegistryOptions } from './server-context.ts';

/** Players are told and races stored at once; only the tidying of Redis, which may be down, can take this long. */
const STOP_LIMIT_MS = 2000;

export async function startMatchmaker({ cluster, log }: RegistryOptions): Promise<void> {
  // It reports every client's bad frame as an error. A room's own failures are logged by the room.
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
  { cluster, log }: RegistryOptions,
  roomsClosing: Promise<unknown>[],
): Promise<void> {
  const stopping = Promise.all(roomsClosing).then(() => matchMaker.gracefullyShutdown());
  await within(NODE_TIMERS, STOP_LIMIT_MS, stopping).catch((err) => log.warn({ err }, 'the rooms were not unlisted'));
  // Their timers would keep the process alive.
  matchMaker.stats.clearAutoPersistInterval();
  matchMaker.stats.reset();
  if (!cluster) matchMaker.presence.shutdown();
}
