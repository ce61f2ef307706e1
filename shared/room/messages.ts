// What a player and a room say to each other, besides the race's own packets.
//
//   POST api/seats   SeatRequest -> SeatReply, as JSON
//   WebSocket        RoomState, by @colyseus/schema
//                    ToRoom and FromRoom, by name, as MessagePack
//                    packets, as raw bytes of message type PACKET
//   data channel     packets

import type { Mode, RaceSetup } from '../racing/rules/setup.ts';
import type { RoundView } from './championship/round-control.ts';
import type { ChatLine } from './chat.ts';
import type { RefusalReason } from './refusal.ts';
import type { RaceFormat, SessionPlan } from './schedule.ts';
import type { Member, Outcome, Phase, Profile, RaceChoice } from './view.ts';

/** The Colyseus message type of every binary packet. */
export const PACKET = 0;

export type Transport = 'udp' | 'ws';

export type Destination =
  | { to: 'quick' }
  | ({ to: 'new'; mode?: Mode; private?: boolean; format?: Partial<RaceFormat> } & Partial<RaceChoice>)
  | { to: 'trial'; track?: string }
  | { to: 'code'; code: string };

/** How a headless player declares itself. Either is stored as a bot, but a race of nothing but measurements is not stored. */
export const HEADLESS = ['bot', 'measurement'] as const;
export type Headless = (typeof HEADLESS)[number];

/** A player's claim to a name. Without one they are a guest, whose results belong to nobody. */
export interface Credentials {
  /** A driver's key seats that driver, whatever the name. A new key takes the name with its first result. */
  key?: string;
  /** The player did not choose the name, so one that is a driver's gets a number in place of a refusal. */
  madeUpName?: boolean;
  /** The other keys that a browser holds. */
  otherKeys?: string[];
}

export const MAX_OTHER_KEYS = 10;

export type JoinRequest = Destination & Partial<Profile> & Credentials & { password?: string; headless?: Headless };

/** Without a code, it makes a new survey. */
export interface SurveyRequest {
  to: 'survey';
  code?: string;
  password?: string;
}

export type SeatRequest = (JoinRequest | SurveyRequest | { to: 'doctor' }) & { version: number };

/** Colyseus's seat reservation. With a token it takes back a seat that is being kept. */
export interface Reservation {
  name: string;
  roomId: string;
  processId: string;
  sessionId: string;
  publicAddress?: string;
  reconnectionToken?: string;
}

export type SeatReply = { seat: Reservation } | { refused: RefusalReason };

/** A line of the public list. Outside the lobby, its `RaceChoice` is that of the race that is on or just over. */
export interface RoomListing extends RaceChoice {
  code: string;
  nextTrack: string;
  mode: Mode;
  quick: boolean;
  phase: Phase;
  players: number;
  seats: number;
}

/** A schema has no null: a number that is unknown or absent is `NONE`. */
export const NONE = -1;

export interface RoomState extends RaceChoice {
  code: string;
  mode: Mode;
  quick: boolean;
  private: boolean;
  /** False if the host has switched chat off. */
  hasChat: boolean;
  phase: Phase;
  /** Empty in quick play, and in a championship's round. */
  ownerId: string;
  startsInS: number;
  format: RaceFormat;
  sessions: SessionPlan[];
  /** The index of the session that is on, or else starts next. It is past the last when no more will start. */
  session: number;
  /** The sessions are not the owner's to change. */
  fixedSessions: boolean;
  /** Only in a championship's round. */
  round?: RoundView;
  /** By id, in order of arrival. */
  members: Record<string, Omit<Member, 'id' | 'slot'> & { slot: number; pingMs: number }>;
  /** Slots, from first place to last. */
  standings: number[];
}

export interface IceServer {
  urls: string;
  username?: string;
  credential?: string;
}

/** One step of setting up a direct path. A late step of an earlier `attempt` is ignored. */
export interface Signal {
  peer: number;
  attempt: number;
  kind: 'offer' | 'answer' | 'candidate';
  text: string;
}

/** The request that opens the UDP path. `host` is where the player reached the server. */
export interface UdpOffer {
  sdp: string;
  host: string;
}

export interface UdpAnswer {
  sdp: string;
  /** Where the server says it is. Only a player on the server's own machine or network gets a second. */
  hosts: string[];
  port: number;
  /** Whether the host came from the server's settings, and not from the offer. */
  configured: boolean;
}

export interface ToRoom {
  profile: Partial<Profile> & Pick<Credentials, 'key'>;
  ready: boolean;
  chat: string;
  configure: Partial<RaceChoice>;
  format: Partial<RaceFormat>;
  start: true;
  /** Goes out on the track in a timed session. */
  enter: true;
  /** Ends a race in which only bots are left. */
  skip: true;
  /** The channel on which the player wants unreliable packets. */
  transport: Transport;
  /** `peer` is the receiver. */
  signal: Signal;
}

export interface MeshConfig {
  address: number;
  /** The others who are here now. */
  peers: number[];
  iceServers: IceServer[];
}

export interface FromRoom {
  /** Sent as the grid forms, and to whoever joins or returns during the race. */
  race: { setup: RaceSetup; slot: number | null; mesh: MeshConfig | null };
  outcome: Outcome;
  /** New lines, or the history for whoever joins or returns. */
  chat: readonly ChatLine[];
  /** Gives back a line that nobody was sent. */
  chatTooFast: string;
  /** For the mesh: a peer has arrived or is back, and needs a new connection; or it has left for good. */
  peer: { address: number; change: 'join' | 'remove' };
  /** `peer` is the sender. */
  signal: Signal;
}
