import { Congestion } from '../../../net/congestion.ts';
import { SentLog } from '../../../net/sent-log.ts';
import { nextSequence } from '../../../net/sequence.ts';
import { MAX_ACK_HELD_MS, type PeerStatus } from '../../../protocol/peer-message.ts';
import { Responder } from '../../probing.ts';

/** Telemetry has no room for acknowledgements, so statuses carry them. This rate adds a tenth to a path's bytes. */
const STATUS_MS = 250;
/** 10 Hz, less a margin so that a late call skips no packet. */
const CONGESTED_INTERVAL_MS = 90;
/** The next acknowledgement is overdue this long after the last, which allows for jitter and slow frames. */
const OVERDUE_MS = STATUS_MS + 50;
/** The interval is this share of the time overdue. One lost status then costs nothing, and an outage sends little. */
const BACKOFF = 1 / 8;
/** 2 Hz, less the same margin. Any slower, and a car that is heard would be drawn standing between packets. */
const LONGEST_INTERVAL_MS = 490;

/**
 * What one peer knows of its path to another. Telemetry goes at 10 Hz while the path is congested. It also backs off
 * for as long as acknowledgements are overdue: what is sent into an outage queues up, and delays fresh packets after it.
 */
export class RemotePeer {
  readonly link = new Congestion();
  readonly responder: Responder;
  readonly #sentAtMs = new SentLog<number>(64);
  #statusAtMs = Number.NEGATIVE_INFINITY;
  #received: { sequence: number; atMs: number } | null = null;
  #ackedAtMs = Number.POSITIVE_INFINITY;
  #telemetrySequence = 0;
  #telemetryAtMs = Number.NEGATIVE_INFINITY;

  constructor(match: number) {
    this.responder = new Responder(match);
  }

  receiveStatus({ sequence, ack }: PeerStatus, nowMs: number): void {
    // After a gap the other end is backing off, so it is answered at once.
    if (this.#received && nowMs - this.#received.atMs > OVERDUE_MS + STATUS_MS)
      this.#statusAtMs = Number.NEGATIVE_INFINITY;
    this.#received = { sequence, atMs: nowMs };
    const sentAtMs = ack && this.#sentAtMs.take(ack.sequence);
    if (!ack || typeof sentAtMs !== 'number') return;
    this.#ackedAtMs = nowMs;
    this.link.acked(nowMs - sentAtMs - ack.heldMs, nowMs);
  }

  /** The numbers for a status, if one is due. */
  pollStatus(nowMs: number): Pick<PeerStatus, 'sequence' | 'ack'> | null {
    if (nowMs - this.#statusAtMs < Math.max(STATUS_MS, this.#backoffMs(nowMs))) return null;
    this.#statusAtMs = nowMs;
    // The acknowledgement may wait for the other end's next status, so it is not overdue until that much later.
    this.link.sent(nowMs + STATUS_MS);
    const received = this.#received;
    const ack = received && { sequence: received.sequence, heldMs: Math.max(nowMs - received.atMs, 0) };
    return { sequence: this.#sentAtMs.add(nowMs), ack: ack && ack.heldMs <= MAX_ACK_HELD_MS ? ack : null };
  }

  /** The next telemetry packet's sequence number, or null if the path has no room for it. */
  pollTelemetry(nowMs: number): number | null {
    this.link.update(nowMs);
    const intervalMs = Math.max(this.#backoffMs(nowMs), this.link.congested ? CONGESTED_INTERVAL_MS : 0);
    if (nowMs - this.#telemetryAtMs < intervalMs) return null;
    this.#telemetryAtMs = nowMs;
    this.#telemetrySequence = nextSequence(this.#telemetrySequence);
    return this.#telemetrySequence;
  }

  /** Negative while acknowledgements are on time. */
  #backoffMs(nowMs: number): number {
    return Math.min((nowMs - this.#ackedAtMs - OVERDUE_MS) * BACKOFF, LONGEST_INTERVAL_MS);
  }
}
