import { ClockSync } from '../../../net/clock-sync.ts';
import { type Outgoing, SERVER } from '../../../net/outgoing.ts';
import { FAST_PROBE_MS, Prober, SETTLING_MS, SLOW_PROBE_MS } from '../../probing.ts';

/** The room's probes only check the clock, and tell the room that this peer is running. */
export const ROOM_PROBE_MS = 1000;
/** For when this peer's own clock may have stopped: the master and the room disagree, or an event awaits a check. */
const DOUBTFUL_ROOM_PROBE_MS = 200;
/** How far the room's probes must prove a clock to be out before anything is done about it. */
const TOLERANCE_MS = {
  /** A clock that runs free, or has stood still, is corrected. Less is not worth disturbing its followers. */
  free: 100,
  /** A master's reply is ignored. A sound master is never this far out, as it corrects itself sooner. */
  master: 200,
};
/** With no usable reply from the clock master for this long, the clock runs free. */
const MASTER_SILENT_MS = 2000;

type ProbeTimes = Parameters<ClockSync['addProbe']>;

/** What a probe proves of the offset from the local clock to a remote one. */
interface Bounds {
  lowMs: number;
  highMs: number;
}

const boundsOf = ([sentAtMs, arrivedAtMs, repliedAtMs, nowMs]: ProbeTimes): Bounds => ({
  lowMs: repliedAtMs - nowMs,
  highMs: arrivedAtMs - sentAtMs,
});

/** Negative if they overlap. */
const gapMs = (a: Bounds, b: Bounds) => Math.max(a.lowMs - b.highMs, b.lowMs - a.highMs);

/**
 * A peer's view of the match's clock. The room gives its origin. The clock master, a peer whom the room names, lets it
 * run free from there, and the others follow the master, so that peers who are near each other agree closely however
 * far away the room is. A master that disagrees with the room is ignored, so no reload or sleep sets the clock back.
 */
export class SharedClock {
  /** Told how far the clock has jumped ahead to make up for standing still, as it does while a device sleeps. */
  onCaughtUp: (lostMs: number) => void = () => {};
  readonly #match: number;
  readonly #sync = new ClockSync();
  readonly #roomProber: Prober;
  #master: { address: number; prober: Prober } | null = null;
  #room: Bounds | null = null;
  #settledAtMs: number | null = null;
  #followedAtMs = Number.NEGATIVE_INFINITY;
  #doubtful = false;
  /** The local time from which a probe to the room has to be answered. */
  #checkFromMs: number | null = null;

  constructor(match: number) {
    this.#match = match;
    this.#roomProber = new Prober(match);
  }

  /** It never runs backwards. Null until the room has answered a probe. */
  timeMs(nowMs: number): number | null {
    return this.#sync.timeMs(nowMs);
  }

  /** Whether a probe to the room has made its round trip since `requestCheck`. */
  get isChecked(): boolean {
    return this.#checkFromMs === null;
  }

  requestCheck(nowMs: number): void {
    this.#checkFromMs = nowMs;
  }

  /** Null if this peer is the clock master itself, or there is none. */
  follow(address: number | null): void {
    if (address === this.#master?.address) return;
    this.#master = address === null ? null : { address, prober: new Prober(this.#match) };
  }

  /** The probes that are due. */
  poll(nowMs: number): Outgoing[] {
    const out: Outgoing[] = [];
    const probe = (to: number, prober: Prober, intervalMs: number) => {
      const bytes = prober.poll(nowMs, intervalMs);
      if (bytes) out.push({ to, bytes, reliable: false });
    };
    this.#settledAtMs ??= nowMs + SETTLING_MS;
    const roomIntervalMs = this.#doubtful || !this.isChecked ? DOUBTFUL_ROOM_PROBE_MS : ROOM_PROBE_MS;
    probe(SERVER, this.#roomProber, this.#room ? roomIntervalMs : FAST_PROBE_MS);
    if (this.#master) {
      probe(this.#master.address, this.#master.prober, nowMs < this.#settledAtMs ? FAST_PROBE_MS : SLOW_PROBE_MS);
    }
    return out;
  }

  /** Takes a probe's reply. Returns false if it is malformed. A late one from a former master is ignored. */
  receive(from: number, bytes: Uint8Array, nowMs: number): boolean {
    if (from === SERVER) return this.#roomProber.receive(bytes, nowMs, { addProbe: (...t) => this.#hearRoom(t) });
    if (from !== this.#master?.address) return true;
    return this.#master.prober.receive(bytes, nowMs, { addProbe: (...t) => this.#hearMaster(t) });
  }

  #hearRoom(times: ProbeTimes): void {
    const nowMs = times[3];
    const probe = boundsOf(times);
    const hasStepped = this.#room !== null && gapMs(this.#room, probe) > TOLERANCE_MS.free;
    const known = this.#room && gapMs(this.#room, probe) <= 0 ? this.#room : probe;
    const room = { lowMs: Math.max(known.lowMs, probe.lowMs), highMs: Math.min(known.highMs, probe.highMs) };
    this.#room = room;
    this.#doubtful = false;
    if (times[0] >= (this.#checkFromMs ?? 0)) this.#checkFromMs = null;

    const clockMs = this.timeMs(nowMs);
    if (clockMs === null) {
      // A hint, unlike a probe, leaves no bounds behind that would pull against the master's.
      this.#sync.hint(times[2], probe.highMs - probe.lowMs, nowMs);
      return;
    }
    const own = { lowMs: clockMs - nowMs, highMs: clockMs - nowMs };
    const runsFree = nowMs - this.#followedAtMs > MASTER_SILENT_MS;
    if (!(runsFree || hasStepped) || gapMs(own, room) <= TOLERANCE_MS.free) return;
    this.#sync.addProbe(...times);
    this.onCaughtUp((this.timeMs(nowMs) ?? clockMs) - clockMs);
  }

  #hearMaster(times: ProbeTimes): void {
    this.#doubtful = !this.#room || gapMs(this.#room, boundsOf(times)) > TOLERANCE_MS.master;
    if (this.#doubtful) return;
    this.#followedAtMs = times[3];
    this.#sync.addProbe(...times);
  }
}
