import { NONE, type RoomState } from '../room/messages.ts';
import { type Member, type Outcome, ROOM_SEATS } from '../room/view.ts';

export interface LobbyMember extends Member {
  /** The round trip to the server. */
  pingMs: number | null;
}

/** A room as one of its members sees it. Every change makes a new object. */
export interface Lobby extends Omit<RoomState, 'members' | 'ownerId' | 'startsInS'> {
  /** In order of arrival. */
  members: LobbyMember[];
  me: LobbyMember;
  seats: number;
  /** Who may configure and start. Null in quick play, and in a championship's round. */
  ownerId: string | null;
  /** Until the grid forms by itself. Null while nothing is counting. */
  startsInS: number | null;
  /** Of the room's latest race. */
  outcome: Outcome | null;
}

const known = (value: number) => (value === NONE ? null : value);

/** Null if the room does not list this member. */
export function lobbyOf(state: RoomState, myId: string, outcome: Outcome | null): Lobby | null {
  const members = Object.entries(state.members).map(([id, member]) => {
    return { ...member, id, slot: known(member.slot), pingMs: known(member.pingMs) };
  });
  const me = members.find(({ id }) => id === myId);
  if (!me) return null;
  const seats = ROOM_SEATS[state.mode];
  return { ...state, members, me, seats, ownerId: state.ownerId || null, startsInS: known(state.startsInS), outcome };
}

export function isTrial({ sessions }: Lobby): boolean {
  return sessions[0].kind === 'trial';
}

/** Only a championship's round keeps anyone from driving. */
export function mayDrive({ round, me }: Lobby): boolean {
  return round?.driverIds.includes(me.id) ?? true;
}
