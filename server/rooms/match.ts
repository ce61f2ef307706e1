import type { ReplayDraft } from '../../shared/racing/replay/draft.ts';
import type { Result } from '../../shared/racing/rules/scoreboard.ts';
import type { Signal } from '../../shared/room/messages.ts';
import type { Member } from '../../shared/room/view.ts';
import type { FinishedRace } from '../store/finished-race.ts';
import type { ClientConnection } from '../transport/client-connection.ts';
import type { ServerContext } from './server-context.ts';

/** What a race may ask of its room. */
export interface MatchRoom {
  readonly context: ServerContext;
  readonly connections: ReadonlyMap<string, ClientConnection>;
  /** Called once. The room stores the results, and only then announces them. */
  finish(results: Result[], replay: ReplayDraft | null, ghosts?: FinishedRace['ghosts']): void;
  /** A time trial's lap, which is stored as it is set. */
  storeLap(lap: FinishedRace): void;
  fail(error: unknown): void;
}

/** One race of a room: simulated by the server, or only carried between peers. */
export interface Match {
  /** `members` are those who are connected as the grid forms. */
  begin(members: readonly Member[]): void;
  /** Someone arrives or is back, and is sent the race. */
  connect(member: Member): void;
  /** Puts a member's car into a timed session. Returns its slot, or null if there is none or the flag has fallen. */
  enter?(member: Member, members: readonly Member[]): number | null;
  disconnect(id: string): void;
  /** The member has left for good. */
  remove(id: string): void;
  receive(id: string, bytes: Uint8Array, nowMs: number): void;
  /** Passes on a step in connecting two peers. */
  signal?(id: string, signal: Signal): void;
  /** Once a second. */
  sweep(nowMs: number): void;
  /** Slots from first place to last. */
  standings(): number[];
  /** Null unless the race itself measures it. */
  rttMs(id: string): number | null;
  /** Whether every player has dropped out, and bots race on for those who watch. */
  onlyBotsRace(): boolean;
  /** Finishes now, with the results so far. */
  end(): void;
  dispose(): void;
}
