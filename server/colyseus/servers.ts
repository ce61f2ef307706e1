// The other servers on the same Redis: who they are, calls between them, and the removal of those that have died.
import { matchMaker, requestFromIPC, subscribeIPC } from '@colyseus/core';

/** A server answers from memory, so one that takes this long is stopped or cut off. */
const ANSWER_LIMIT_MS = 1000;

export interface RemoteServer {
  processId: string;
  /** As `host:port/prefix`. */
  address: string;
}

/** A Redis hash from each server's process id to its public address. */
const SERVERS_KEY = 'chicane:servers';

const channelOf = (processId: string) => `chicane:server:${processId}`;

export async function otherServers(): Promise<RemoteServer[]> {
  return Object.entries(await matchMaker.presence.hgetall(SERVERS_KEY))
    .filter(([processId]) => processId !== matchMaker.processId)
    .map(([processId, address]) => ({ processId, address }));
}

/** Arguments and answer travel as JSON. Rejects if the server does not answer in time. */
export function callServer<Answer>({ processId }: RemoteServer, method: string, args: unknown[]): Promise<Answer> {
  return requestFromIPC(matchMaker.presence, channelOf(processId), method, args, ANSWER_LIMIT_MS);
}

/** Joins the list of servers, and answers their calls from now on. */
export async function answerServers(answer: (method: string, args: unknown[]) => unknown): Promise<void> {
  await subscribeIPC(matchMaker.presence, channelOf(matchMaker.processId), (method, args) =>
    method === 'ping' ? true : answer(method, args),
  );
  await listOwnServer();
}

/** Lists this server and its rooms: again, if another took it for dead or Redis restarted empty. */
export async function listOwnServer(): Promise<void> {
  const { state, presence, processId, publicAddress, stats } = matchMaker;
  if (state === matchMaker.MatchMakerState.SHUTTING_DOWN) return;
  await Promise.all([
    presence.hset(SERVERS_KEY, processId, publicAddress),
    stats.persist(true),
    matchMaker.restoreMissingRoomCaches(),
  ]);
}

export async function unlistServer(processId: string): Promise<void> {
  await matchMaker.presence.hdel(SERVERS_KEY, processId);
}

/**
 * Unlists every server that misses two calls in a row, and its rooms. One miss may be a stall of this process.
 * Colyseus's own check passes any server whose socket to Redis is open, as a stopped process's is.
 */
export async function unlistDeadServers(): Promise<void> {
  const check = async (server: RemoteServer) => {
    const isAlive = await callServer(server, 'ping', []).catch(() => matchMaker.healthCheckProcessId(server.processId));
    if (!isAlive) await unlistServer(server.processId);
  };
  await Promise.all([...(await otherServers()).map(check), matchMaker.healthCheckAllProcesses()]);
}
