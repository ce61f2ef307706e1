// Clients of a running server: bot players, and callers of its API.
import { seatBot } from '../../server/bots/bot.ts';
import { nodePlatform } from '../../server/bots/node-platform.ts';

export const ADMIN_TOKEN = 'open-the-pit-lane';

export const getJson = async (url) => (await fetch(url)).json();

export function callAdmin(url, method, path, { body, token = ADMIN_TOKEN } = {}) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return fetch(`${url}/api/admin/${path}`, { method, headers, body: JSON.stringify(body) });
}

const seated = [];
/** Makes every player from `seatPlayer` leave. */
export const leaveSeatedPlayers = () => seated.splice(0).forEach((session) => void session.leave());

/** Joins a bot player, and returns its session. Without `to`, it makes a room for one lap of `sprint`. */
export async function seatPlayer(url, request = {}, platformChanges = {}) {
  const where = request.to ? {} : { to: 'new', track: 'sprint', laps: 1, bots: 0 };
  const platform = { ...nodePlatform(url), ...platformChanges };
  const session = await seatBot(platform, { name: 'Red', ...where, ...request }, { seed: seated.length, frameHz: 30 });
  seated.push(session);
  return session;
}

/** Resolves once their race has reached `phase`. One that ends in its countdown is not stored. */
export async function startRace(sessions, phase = 'racing') {
  for (const session of sessions) session.setReady(true);
  await Promise.all(sessions.map((session) => session.until(() => session.lobby.phase === phase)));
}

export async function outcomeFor(session) {
  await session.until(() => session.lobby.outcome !== null);
  return session.lobby.outcome;
}

export async function reasonForLeaving(session) {
  // `until` also resolves when the session ends.
  await session.until(() => false);
  return session.ended.reason;
}
