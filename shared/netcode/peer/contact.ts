import type { PeerStatus } from '../../protocol/peer-message.ts';
import { Prober, Responder } from '../probing.ts';
import type { RivalCar } from './rival-car.ts';

/** Longer than a burst of loss or a change of path; short enough that results wait only a moment for a new host. */
export const STALL_MS = 1500;
/** Once the room has said that a peer dropped, this much silence confirms it. */
const DROPPED_SILENCE_MS = 400;

/** What one peer knows of another. */
export class Contact {
  readonly address: number;
  /** Null for one who only watches. */
  readonly car: RivalCar | null;
  readonly prober: Prober;
  readonly responder: Responder;
  /** As the room tells it. A peer that has dropped from the room may still be heard directly. */
  presence: 'present' | 'dropped' | 'left' = 'present';
  heardAtMs: number;
  /** Its latest. */
  status: PeerStatus | null = null;
  statusSentAtMs = Number.NEGATIVE_INFINITY;
  /** How many events it has been sent, and when the last of them went. */
  eventsSent = 0;
  eventsSentAtMs = Number.NEGATIVE_INFINITY;

  constructor(heat: number, address: number, car: RivalCar | null, nowMs: number) {
    this.address = address;
    this.car = car;
    this.prober = new Prober(heat);
    this.responder = new Responder(heat);
    this.heardAtMs = nowMs;
  }

  isLive(nowMs: number): boolean {
    const allowedMs = this.presence === 'present' ? STALL_MS : DROPPED_SILENCE_MS;
    return this.presence !== 'left' && nowMs - this.heardAtMs <= allowedMs + (this.prober.clock.rttMs ?? 0);
  }
}
