// The host's duties. They need nothing but the ledger and what any peer hears, so any peer can take them over.
import { DROP_GRACE_TICKS, deadlineTick } from '../../racing/rules/deadline.ts';
import type { EventPayload, Retirement } from '../../racing/rules/events.ts';
import { SECTORS } from '../../racing/rules/scoreboard.ts';
import type { RaceSetup } from '../../racing/rules/setup.ts';
import { IDLE_TICKS } from '../../racing/rules/steward.ts';
import { TICK_MS } from '../../racing/sim/time.ts';
import type { Track } from '../../racing/track/track.ts';
import type { Contact } from './contact.ts';
import type { Ledger } from './ledger.ts';

/** A time is self-reported, but it cannot be quicker than any car, or lie in the future. */
const MAX_MEAN_SPEED_MPS = 150;
const MAX_AHEAD_MS = 2000;

export interface Claim {
  /** How many gates the car had passed before. */
  index: number;
  payload: EventPayload;
}

export class RaceControl {
  readonly #setup: RaceSetup;
  readonly #track: Track;
  readonly #ledger: Ledger;
  readonly #distanceM: (slot: number) => number;

  constructor(setup: RaceSetup, track: Track, ledger: Ledger, distanceM: (slot: number) => number) {
    this.#setup = setup;
    this.#track = track;
    this.#ledger = ledger;
    this.#distanceM = distanceM;
  }

  /** Records what a driver says of their own car, if it is the next thing that can happen to it. */
  judge(slot: number, { index, payload }: Claim, tick: number): void {
    const score = this.#ledger.board.scores.at(slot);
    if (score?.status !== 'racing' || index !== score.splitsMs.length) return;
    if (!('slot' in payload) || payload.slot !== slot) return;
    const gates = index + 1;
    const gateM = (gates * this.#track.lengthM) / SECTORS;
    if (payload.type === 'retire') {
      this.#ledger.append({ ...payload, distanceM: Math.min(payload.distanceM, Math.floor(gateM)) }, tick);
      return;
    }
    const expected = gates === this.#setup.laps * SECTORS ? 'finish' : gates % SECTORS === 0 ? 'lap' : 'split';
    if (payload.type !== expected) return;
    const earliestMs = Math.max(score.splitsMs.at(-1) ?? 0, (1000 * gateM) / MAX_MEAN_SPEED_MPS);
    const latestMs = (tick - this.#setup.startTick) * TICK_MS + MAX_AHEAD_MS;
    if (payload.timeMs > earliestMs && payload.timeMs < latestMs) this.#ledger.append(payload, tick);
  }

  /** Starts the race, notes who is gone, and ends it. */
  review(contacts: ReadonlyMap<number, Contact>, tick: number, nowMs: number): void {
    const ledger = this.#ledger;
    const { board } = ledger;
    const retire = (slot: number, reason: Retirement) => {
      if (board.scores[slot].status !== 'racing') return;
      ledger.append({ type: 'retire', slot, reason, distanceM: Math.floor(this.#distanceM(slot)) }, tick);
    };
    if (board.ended) return;
    if (board.log.length === 0) ledger.append({ type: 'countdown', startTick: this.#setup.startTick }, tick);

    for (const [slot, score] of board.scores.entries()) {
      const contact = contacts.get(slot);
      const connected = !contact || contact.presence === 'present' || contact.isLive(nowMs);
      if (connected !== score.connected) ledger.append({ type: connected ? 'reconnect' : 'disconnect', slot }, tick);
      const silentTicks = contact ? (nowMs - contact.heardAtMs) / TICK_MS : 0;
      if (contact?.presence === 'left' || (!connected && silentTicks >= DROP_GRACE_TICKS)) retire(slot, 'disconnected');
      if (silentTicks >= IDLE_TICKS) retire(slot, 'idle');
    }

    if (tick < deadlineTick(this.#setup, this.#track, board)) return;
    for (const slot of board.scores.keys()) retire(slot, 'timeout');
    ledger.append({ type: 'end' }, tick);
  }
}
