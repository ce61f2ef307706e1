import type { Input } from '../sim/input.ts';
import { createGrid, isClear } from '../sim/placement.ts';
import type { SimState } from '../sim/state.ts';
import { advanceTick, type SimObserver, WALL } from '../sim/step.ts';
import { buildTrack } from '../track/build.ts';
import type { Track } from '../track/track.ts';
import { Arena } from './arcade/arena.ts';
import { Umpire } from './arcade/umpire.ts';
import { deadlineTick } from './deadline.ts';
import type { DroneSpawn, EventPayload, Join, Retirement } from './events.ts';
import { Scoreboard } from './scoreboard.ts';
import type { RaceSetup } from './setup.ts';
import { Steward } from './steward.ts';
import { TimedSteward } from './timed-steward.ts';

/** What the server does to a race for reasons that lie outside it. */
export type Intervention =
  | { type: 'away'; slot: number; away: boolean }
  | { type: 'lag'; slot: number; lagging: boolean }
  | { type: 'disconnect' | 'reconnect'; slot: number }
  | { type: 'retire'; slot: number; reason: Retirement }
  | DroneSpawn
  | Join
  | { type: 'end' };

/** The simulation under the rules. The same setup, inputs and interventions give the same race, bit for bit. */
export class Race {
  readonly setup: RaceSetup;
  readonly track: Track;
  readonly state: SimState;
  readonly board: Scoreboard;
  readonly arena: Arena;
  /** Told of every contact. */
  touched: SimObserver['touched'];
  #tick = 0;
  #deadlineTick = 0;
  readonly #stewards: readonly Steward[];
  readonly #umpire: Umpire | null;
  readonly #observer: SimObserver = {
    stepped: (step) => {
      for (const steward of this.#stewards) steward.afterStep(this.#tick, step);
    },
    touched: (slot, other, x, y, impulseNs) => {
      if (other !== WALL) for (const car of [slot, other]) this.#stewards[car].noteContact(this.#tick, x, y);
      this.touched?.(slot, other, x, y, impulseNs);
    },
  };

  constructor(setup: RaceSetup) {
    const track = buildTrack(setup.track);
    const state = createGrid(track, setup.entrants.length, setup.startTick);
    const announce = (payload: EventPayload) => this.#announce(payload);
    this.setup = setup;
    this.track = track;
    this.state = state;
    this.board = new Scoreboard(setup);
    this.arena = new Arena(track);
    const context = { setup, track, state, announce, isClear: (slot: number) => isClear(state, track, slot) };
    const { timed } = setup;
    this.#stewards = setup.entrants.map((_, slot) =>
      timed ? new TimedSteward(context, slot, timed) : new Steward(context, slot),
    );
    this.#umpire = setup.rules === 'arcade' ? new Umpire(state, this.arena, announce) : null;
    announce({ type: 'countdown', startTick: setup.startTick });
  }

  /** The tick that `state` is at. */
  get tick(): number {
    return this.#tick;
  }

  /** Slots from first place to last. */
  order(): number[] {
    return this.board.order((slot) => this.#stewards[slot].progress.distanceM);
  }

  /** Runs one tick, on one input for each car. The cars roll on after the end, but nothing more is announced. */
  advance(inputs: ArrayLike<Input>): void {
    advanceTick(this.state, this.track, inputs, this.#observer);
    const tick = ++this.#tick;
    for (const steward of this.#stewards) steward.afterTick(tick);
    if (this.board.ended) return;
    this.#umpire?.afterTick(tick, (slot) => this.#stewards[slot].racing);
    if (tick >= this.#deadlineTick) this.#end();
  }

  intervene(intervention: Intervention): void {
    if (this.board.ended) return;
    if (intervention.type === 'away') this.#stewards[intervention.slot].away = intervention.away;
    else if (intervention.type === 'lag') this.#stewards[intervention.slot].lagging = intervention.lagging;
    else if (intervention.type === 'retire') this.#stewards[intervention.slot].retire(intervention.reason);
    else if (intervention.type === 'end') this.#end();
    else if (intervention.type === 'join') this.#join(intervention);
    else this.#announce(intervention);
  }

  #join(join: Join): void {
    const steward = this.#stewards[join.slot];
    if (steward instanceof TimedSteward && steward.enter(this.#tick)) this.#announce(join);
  }

  #end(): void {
    for (const steward of this.#stewards) steward.retire('timeout');
    this.#announce({ type: 'end' });
  }

  #announce(payload: EventPayload): void {
    const event = { ...payload, id: this.board.log.length, tick: this.#tick };
    this.board.apply(event);
    this.arena.apply(event);
    this.#deadlineTick = deadlineTick(this.setup, this.track, this.board);
  }
}
