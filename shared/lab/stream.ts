// A reliable, ordered channel over a lossy path, with the loss recovery of today's TCP: a segment is sent again once
// a later one is acknowledged (RACK), after a tail probe, or on a timeout that backs off. It has no congestion window.
import { OrderedInbox } from '../net/ordered-inbox.ts';
import type { VirtualTime } from './virtual-time.ts';

/** The limits of Linux's retransmission timeout. */
const MIN_TIMEOUT_MS = 200;
const MAX_TIMEOUT_MS = 120_000;
const FIRST_RTT_MS = 100;
/** No more than the receiver's inbox will hold. */
const WINDOW = 256;
const ACK_BYTES = 52;

/** Carries a packet of some size, and calls `arrive` for each copy that gets through. */
export type Path = (bytes: number, arrive: () => void) => void;

interface Segment {
  id: number;
  bytes: number;
  deliver(): void;
  sentAtMs: number;
}

export class Stream {
  readonly #time: VirtualTime;
  readonly #out: Path;
  readonly #back: Path;
  readonly #inbox = new OrderedInbox<Segment>((segment) => {
    this.#delivered++;
    segment.deliver();
  });
  /** In order. */
  #unacked: Segment[] = [];
  readonly #backlog: Segment[] = [];
  #written = 0;
  #delivered = 0;
  #rttMs: number | null = null;
  #timeouts = 0;
  #timer = 0;

  constructor(time: VirtualTime, out: Path, back: Path) {
    this.#time = time;
    this.#out = out;
    this.#back = back;
  }

  send(bytes: number, deliver: () => void): void {
    this.#backlog.push({ id: this.#written++, bytes, deliver, sentAtMs: 0 });
    const wasIdle = this.#unacked.length === 0;
    this.#fillWindow();
    if (wasIdle) this.#restartTimer();
  }

  #fillWindow(): void {
    const limit = (this.#unacked[0]?.id ?? this.#backlog[0]?.id ?? 0) + WINDOW;
    for (const segment of this.#backlog.splice(0, limit - (this.#backlog[0]?.id ?? limit))) {
      this.#unacked.push(segment);
      this.#transmit(segment);
    }
  }

  #transmit(segment: Segment): void {
    const sentAtMs = this.#time.nowMs;
    segment.sentAtMs = sentAtMs;
    this.#out(segment.bytes, () => {
      this.#inbox.add(segment);
      const delivered = this.#delivered;
      this.#back(ACK_BYTES, () => this.#acknowledge(segment, sentAtMs, delivered));
    });
  }

  #acknowledge(acked: Segment, sentAtMs: number, delivered: number): void {
    const sampleMs = this.#time.nowMs - sentAtMs;
    const rttMs = this.#rttMs === null ? sampleMs : this.#rttMs + (sampleMs - this.#rttMs) / 8;
    const oldest = this.#unacked[0];
    this.#rttMs = rttMs;
    this.#unacked = this.#unacked.filter((segment) => segment !== acked && segment.id >= delivered);
    // A quarter of a round trip is allowed for packets that were merely overtaken.
    for (const segment of this.#unacked) if (segment.sentAtMs < sentAtMs - rttMs / 4) this.#transmit(segment);
    this.#fillWindow();
    if (this.#unacked[0] === oldest) return;
    this.#timeouts = 0;
    this.#restartTimer();
  }

  #restartTimer(): void {
    const timer = ++this.#timer;
    if (this.#unacked.length === 0) return;
    const rttMs = this.#rttMs ?? FIRST_RTT_MS;
    const timeoutMs = Math.min(
      (rttMs + MIN_TIMEOUT_MS) * (1 << Math.min(Math.max(this.#timeouts - 1, 0), 16)),
      MAX_TIMEOUT_MS,
    );
    const probeMs = Math.min(2 * rttMs + 2, timeoutMs);
    this.#time.at(this.#time.nowMs + (this.#timeouts === 0 ? probeMs : timeoutMs), () => {
      if (timer !== this.#timer) return;
      this.#timeouts++;
      this.#transmit(this.#unacked[0]);
      this.#restartTimer();
    });
  }
}
