import * as Car from '../sim/state.ts';
import { TICK_MS, TICKS_PER_S } from '../sim/time.ts';
import { SECTORS } from './scoreboard.ts';
import type { TimedSession } from './setup.ts';
import { Steward, type StewardContext } from './steward.ts';

/** A run starts this far before the line: about five seconds, after which the lap has a flying start. */
const RUN_UP_M = 130;
/** On a short track the run-up is at most this share of the lap, so that a car in it is not taken to be on a lap. */
const RUN_UP_SHARE = 1 / 5;
/** The cars that start together stand in single file, this far apart. */
const QUEUE_GAP_M = 7;
/** Longer than a press of the button. */
const RESTART_PAUSE_TICKS = TICKS_PER_S;

/** The rules for one car in a timed session. It drives runs, each of a run-up and any number of laps. */
export class TimedSteward extends Steward {
  readonly #session: TimedSession;
  readonly #runUpM: number;

  constructor(context: StewardContext, slot: number, session: TimedSession) {
    super(context, slot);
    this.#session = session;
    this.#runUpM = Math.min(RUN_UP_M, RUN_UP_SHARE * context.track.lengthM);
    this.respawnPauseTicks = RESTART_PAUSE_TICKS;
    this.alwaysGhost = !session.contact;
    this.progress.gatesPassed = -1;
    this.place(-this.#runUpM - slot * QUEUE_GAP_M);
    Car.setFlag(context.state, slot, Car.GHOST, this.alwaysGhost);
    if (context.setup.entrants[slot].spare) this.withdraw();
  }

  /** Puts a car that is not on the track into the session. Returns false after the flag. */
  enter(tick: number): boolean {
    if (this.racing || this.#flagHasFallen(tick)) return false;
    this.isRacing = true;
    Car.setFlag(this.context.state, this.slot, Car.GONE, false);
    this.#beginRun(tick);
    return true;
  }

  override afterTick(tick: number): void {
    super.afterTick(tick);
    const isOnValidLap = this.progress.gatesPassed >= 0 && !this.lapSpoiled;
    if (this.#flagHasFallen(tick) && !isOnValidLap) this.retire('timeout');
  }

  /** A respawn abandons the lap and starts a new run. */
  override putBack(tick: number): void {
    if (this.racing) {
      this.#beginRun(tick);
      this.context.announce({ type: 'run', slot: this.slot, timeMs: null });
    } else super.putBack(tick);
  }

  protected override passGate(timeMs: number): void {
    const { gatesPassed } = this.progress;
    const beforeFlag = timeMs < 1000 * this.#session.seconds;
    const announce = (type: 'split' | 'lap' | 'finish' | 'run') =>
      this.context.announce({ type, slot: this.slot, timeMs });
    if (gatesPassed % SECTORS !== 0) announce('split');
    else if (gatesPassed > 0) {
      this.lapSpoiled = false;
      this.isRacing = beforeFlag;
      announce(beforeFlag ? 'lap' : 'finish');
    } else if (beforeFlag) announce('run');
    else this.retire('timeout');
  }

  #flagHasFallen(tick: number): boolean {
    return (tick - this.context.setup.startTick) * TICK_MS >= 1000 * this.#session.seconds;
  }

  #beginRun(tick: number): void {
    this.progress.gatesPassed = -1;
    this.lapSpoiled = false;
    this.context.state[this.slot * Car.STRIDE + Car.NITRO] = 1;
    this.respawnAt(-this.#runUpM, tick);
  }
}
