// Finds a room or a player among all the servers', or refuses the request.
import type { AdminRoom } from '../../shared/room/http-api.ts';
import type { ClusterView } from '../rooms/cluster-admin.ts';
import { refuse } from './replies.ts';

export function findRoom(view: ClusterView, code: string) {
  return view.rooms.find(({ room }) => room.code === code.toUpperCase()) ?? notFound(view, `room ${code}`);
}

export function findPlayer(view: ClusterView, id: string) {
  const players = view.rooms.flatMap((located) => located.room.players.map((player) => ({ ...located, player })));
  return players.find(({ player }) => player.id === id) ?? notFound(view, `player with the id ${id}`);
}

/** Only once every server has answered is it known that there is none. */
function notFound({ unanswered, redisDown }: ClusterView, what: string): never {
  if (redisDown) refuse(503, `This server has no ${what}, and the others can't be asked while Redis is down.`);
  if (unanswered.length > 0) refuse(503, `No ${what} was found, but the server at ${unanswered[0]} does not answer.`);
  return refuse(404, `There is no ${what}.`);
}

/** Refuses the request if the room's server gave no answer. */
export function answered<Answer>(room: AdminRoom, answer: Answer | null): Answer {
  return answer ?? refuse(504, `The server at ${room.server} did not answer. It may still act, if it recovers.`);
}

/** A round's room is open only while someone is in it. */
export function roomIfOpen(view: ClusterView, code: string) {
  return view.rooms.find(({ room }) => room.code === code);
}

export function isRaceOn(found: { room: AdminRoom } | undefined): boolean {
  return found?.room.phase === 'countdown' || found?.room.phase === 'racing';
}
