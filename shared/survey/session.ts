import type { Platform, RoomSocket } from '../connection/platform.ts';
import { reserveSeat, takeSeat } from '../connection/seat.ts';
import { ServerLink } from '../connection/server-link.ts';
import { PACKET, type SurveyRequest } from '../room/messages.ts';
import { Refusal, reasonOfClose } from '../room/refusal.ts';
import type { FromSurvey, Measurements, SurveyView, ToSurvey } from './messages.ts';
import { SERVER_PROBE_MS, SurveyProber } from './prober.ts';

/** Between runs, the link is only checked for signs of life. */
const RESTING_TICK_MS = 250;

interface Listeners {
  onView(view: SurveyView): void;
  /** The connection is over, and not because of `leave`. */
  onEnd(refusal: Refusal): void;
}

/** One page's connection to a survey's room. It probes whenever the room says that a run is on. */
export class SurveySession {
  /** Rejects with a `Refusal`. */
  static async join(
    platform: Platform,
    request: SurveyRequest,
    hello: ToSurvey['hello'],
    listeners: Listeners,
  ): Promise<SurveySession> {
    const socket = await takeSeat(platform, await reserveSeat(platform, request));
    return new SurveySession(platform, socket, hello, listeners);
  }

  readonly #platform: Platform;
  readonly #socket: RoomSocket;
  readonly #listeners: Listeners;
  readonly #link: ServerLink;
  #prober: SurveyProber | null = null;
  #endsAtMs = 0;
  #cancelTick = () => {};
  #stopped = false;

  private constructor(platform: Platform, socket: RoomSocket, hello: ToSurvey['hello'], listeners: Listeners) {
    this.#platform = platform;
    this.#socket = socket;
    this.#listeners = listeners;
    this.#link = new ServerLink(platform, socket, (bytes, nowMs) => this.#prober?.receiveFromServer(bytes, nowMs));
    socket.onMessage('*', (type, message) => {
      if (this.#stopped) return;
      if (type === PACKET) this.#link.receiveByWebSocket(message as Uint8Array);
      else if (type === 'signal') this.#prober?.receiveSignal(message as FromSurvey['signal']);
      else if (type === 'survey') this.#follow(message as FromSurvey['survey']);
    });
    socket.onLeave((code) => this.#end(new Refusal(reasonOfClose(code) ?? 'lost')));
    this.#tell('hello', hello);
    this.#tick(platform.now());
  }

  /** What this page has found so far, and how long the run still lasts. Null unless it is probing. */
  get progress(): { measurements: Measurements; remainingMs: number } | null {
    const nowMs = this.#platform.now();
    const remainingMs = Math.max(this.#endsAtMs - nowMs, 0);
    return this.#prober && { measurements: this.#prober.measurements(nowMs), remainingMs };
  }

  start(): void {
    this.#tell('start', true);
  }

  leave(): void {
    this.#stop();
    if (this.#socket.connection.isOpen) void this.#socket.leave();
  }

  #follow(view: SurveyView): void {
    const nowMs = this.#platform.now();
    if (view.phase === 'measuring') {
      this.#prober ??= new SurveyProber(this.#platform, this.#link, view);
      this.#prober.followMembers(view);
      this.#endsAtMs = nowMs + view.remainingMs;
    } else if (this.#prober) {
      this.#tell('measurements', this.#prober.measurements(nowMs));
      this.#prober.close();
      this.#prober = null;
    }
    this.#listeners.onView(view);
  }

  #tick(dueAtMs: number): void {
    const nowMs = this.#platform.now();
    this.#link.check(nowMs, this.#prober !== null);
    this.#prober?.tick(nowMs);
    if (this.#link.dead) {
      this.#end(new Refusal('lost'));
      this.#socket.connection.close();
      return;
    }
    // A late timer does not slow the pace, and a stall is not made up for with a burst.
    const nextAtMs = Math.max(dueAtMs + (this.#prober ? SERVER_PROBE_MS : RESTING_TICK_MS), nowMs);
    this.#cancelTick = this.#platform.after(nextAtMs - nowMs, () => this.#tick(nextAtMs));
  }

  #tell<Type extends keyof ToSurvey>(type: Type, message: ToSurvey[Type]): void {
    if (this.#socket.connection.isOpen) this.#socket.send(type, message);
  }

  #end(refusal: Refusal): void {
    if (this.#stopped) return;
    this.#stop();
    this.#listeners.onEnd(refusal);
  }

  #stop(): void {
    this.#stopped = true;
    this.#cancelTick();
    this.#prober?.close();
    this.#prober = null;
    this.#link.closeRtc();
  }
}
