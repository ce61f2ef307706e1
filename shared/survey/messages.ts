// What a survey's pages and its room say to each other, besides probes. Only a `signal` holds a network address.
import type { IceServer, Signal, Transport } from '../room/messages.ts';

/** A slower answer counts as lost: the lab simulates no longer round trip. */
export { MAX_RTT_MS } from '../lab/scenario.ts';

/** What the probes on one path showed. Every figure is for the way there and back. */
export interface PathSummary {
  sent: number;
  lost: number;
  /** How long a loss lasts, on average. */
  burstMs: number;
  rttMs: { p5: number; p50: number; p95: number };
}

/** What one page found in one run. A path with too few answers is null, or absent. */
export interface Measurements {
  run: number;
  transport: Transport;
  server: PathSummary | null;
  peers: { address: number; path: PathSummary }[];
}

export interface SurveyProfile {
  name: string;
  /** Whether the player lets the others learn their IP address, as a direct path needs. */
  sharesAddress: boolean;
}

export interface SurveyMember extends SurveyProfile {
  /** Numbers the connection in the mesh. A page that comes back gets a new number. */
  address: number;
}

export interface SurveyedPlayer extends SurveyProfile {
  transport: Transport;
  server: PathSummary;
}

export interface SurveyedPair {
  /** Indexes into the result's players. */
  players: [number, number];
  /** `declined`: one of the two shares no address, so no path was tried. `failed`: one was tried, and did not work. */
  direct: PathSummary | 'declined' | 'failed';
}

export interface SurveyResult {
  run: number;
  players: SurveyedPlayer[];
  pairs: SurveyedPair[];
  /** Those who were there for a part of the run, and are not in the result. */
  leftOut: { name: string; why: 'left' | 'late' | 'silent' }[];
  /** Without a STUN or TURN server, only players on one network find a direct path. */
  hadIceServers: boolean;
}

/** The survey as one member sees it. */
export interface SurveyView {
  code: string;
  /** While `collecting`, the probes have stopped, and the room waits for each page's measurements. */
  phase: 'waiting' | 'measuring' | 'collecting';
  /** Counts the runs that have started. */
  run: number;
  /** Of the measuring, when this was sent. */
  remainingMs: number;
  members: SurveyMember[];
  me: SurveyMember;
  /** Empty for a member who shares no address. */
  iceServers: IceServer[];
  /** Of the latest run, once it has ended. */
  result: SurveyResult | null;
  /** This member's index in the result's players, if they are among them. */
  myIndex: number | null;
}

export interface ToSurvey {
  /** A page's first message. `key` is a secret of its own making, by which it is known again after a reload. */
  hello: SurveyProfile & { key: string };
  start: true;
  measurements: Measurements;
  transport: Transport;
  /** `peer` is the receiver. */
  signal: Signal;
}

export interface FromSurvey {
  survey: SurveyView;
  /** `peer` is the sender. */
  signal: Signal;
}
