// A bot's driving. It sees what a player's screen shows, and has the controls that a player has.
import { Random } from '../../math/random.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import { lockCurvature } from '../sim/car.ts';
import { type Input, NEUTRAL_INPUT, NO_INPUT, packInput } from '../sim/input.ts';
import type { Pose } from '../sim/pose.ts';
import { BOOSTING } from '../sim/state.ts';
import { TICK_MS, TICKS_PER_S } from '../sim/time.ts';
import { createPlace, locate, valueAt } from '../track/place.ts';
import { sagAt } from '../track/surface.ts';
import type { Track } from '../track/track.ts';
import { AnalogControls, type ControlModel, KeyboardControls } from './controls.ts';
import { DelayPredictor } from './delay-predictor.ts';
import { type RacingLine, racingLine } from './racing-line.ts';
import { Recovery } from './recovery.ts';
import { Traffic } from './traffic.ts';

export interface BotOptions {
  seed: number;
  /** From 0, a careful beginner, to 1, who drives at the car's limit. */
  skill: number;
  /** Steers and brakes with on/off keys. */
  keyboard?: boolean;
  /** How long a decision takes to reach the controls. */
  reactionMs?: number;
}

/** The share of the racing line's speed at which the least skilled bot drives: slow enough for a newcomer to beat. */
const SLOWEST_PACE = 0.68;
/** Form changes every few seconds, in pace and in line, so that equals still catch and pass each other. */
const FORM_TICKS = 3 * TICKS_PER_S;
const FORM_PACE = 0.035;
const FORM_OFFSET_M = 1.2;

/** The driver steers for the point that the car will reach in this long. Nearer is more exact, and more nervous. */
const AIM_S = 0.44;
const MIN_AIM_M = 7;
/** How fast the aim moves off the racing line and back, so that a change of lane is a sweep and not a flick. */
const LANE_CHANGE_M_PER_TICK = 9 / TICKS_PER_S;
/** Below this speed the aim moves more slowly, in proportion. */
const FULL_LANE_CHANGE_MPS = 20;
/** Wanting a little more than full lock only runs the car a little wide. Past this, the cure is less speed. */
const LOCK_BEFORE_SLOWING = 1.15;
/** The speed at which to turn round after a spin. */
const TURNING_MPS = 7;

/** Nitro and DRS are for where the line allows this much more speed, and little steering is needed. */
const NITRO_HEADROOM_MPS = 14;
const DRS_HEADROOM_MPS = 4;
const STRAIGHT_STEER = 0.55;
const BOOST_FROM_MPS = 25;
/** With a car to pass, this much nitro is worth lighting. Otherwise the driver saves up. */
const TANK_TO_ATTACK = 0.25;

export class BotDriver {
  readonly #track: Track;
  readonly #line: RacingLine;
  readonly #random: Random;
  readonly #skill: number;
  readonly #controls: ControlModel;
  readonly #predictor: DelayPredictor;
  readonly #traffic: Traffic;
  readonly #recovery: Recovery;
  readonly #place = createPlace();
  /** A ring buffer that delays each decision by the reaction time. */
  readonly #delayedInputs: Int32Array;
  #tick = 0;
  #pace = 0;
  #formOffsetM = 0;
  /** From the racing line to where the driver aims. Null until the car is first seen. */
  #shiftM: number | null = null;

  constructor(track: Track, { seed, skill, keyboard = false, reactionMs = 0 }: BotOptions) {
    const reactionTicks = Math.round(reactionMs / TICK_MS);
    this.#track = track;
    this.#line = racingLine(track);
    this.#random = new Random(seed);
    this.#skill = clamp(skill, 0, 1);
    this.#controls = keyboard ? new KeyboardControls() : new AnalogControls();
    this.#predictor = new DelayPredictor(track, reactionTicks);
    this.#traffic = new Traffic(track, this.#line, this.#random.between(0.5, 1.1));
    this.#recovery = new Recovery(track);
    this.#delayedInputs = new Int32Array(reactionTicks + 1).fill(NEUTRAL_INPUT);
  }

  /** Call it once a tick. The poses may be some ticks old. */
  drive(cars: readonly Pose[], slot: number): Input {
    if (this.#tick % FORM_TICKS === 0) this.#changeForm();
    const me = cars[slot];
    this.#predictor.predict(me);
    locate(this.#track, this.#predictor.x, this.#predictor.y, me.segment, this.#place);
    const rescue = this.#recovery.rescue(me, this.#place);
    const decision = rescue === NO_INPUT ? this.#race(cars, slot) : rescue;
    this.#predictor.remember(decision);
    this.#delayedInputs[this.#tick % this.#delayedInputs.length] = decision;
    this.#tick++;
    return this.#delayedInputs[this.#tick % this.#delayedInputs.length];
  }

  #changeForm(): void {
    // Pace rises steeply at first, so that the better half of the drivers are closely matched.
    const lack = 1 - this.#skill;
    this.#pace = lerp(1, SLOWEST_PACE, lack * Math.sqrt(lack)) - FORM_PACE * this.#random.next();
    this.#formOffsetM = FORM_OFFSET_M * this.#random.between(-1, 1) * (1 - this.#skill / 2);
  }

  #race(cars: readonly Pose[], slot: number): Input {
    const { speedMps, aheadS, rack } = this.#predictor;
    this.#traffic.look(cars, slot, aheadS);
    const steer = this.#pursue();
    const lineMps = this.#pace * valueAt(this.#track, this.#line.speedMps, this.#place.distanceM);
    const shortOfLock = Math.abs(steer) / LOCK_BEFORE_SLOWING;
    const turningMps = shortOfLock > 1 ? Math.max(speedMps / Math.sqrt(shortOfLock), TURNING_MPS) : Infinity;
    const spareMps = Math.min(lineMps, turningMps, this.#traffic.speedLimitMps) - speedMps;

    return (
      this.#controls.inputFor(clamp(steer, -1, 1), rack, spareMps) | this.#boost(cars[slot], Math.abs(steer), spareMps)
    );
  }

  #boost({ flags, nitro: tank }: Pose, lock: number, spareMps: number): Input {
    const clearRun = lock < STRAIGHT_STEER && this.#predictor.speedMps > BOOST_FROM_MPS;
    const tankToLight = this.#traffic.chasing ? TANK_TO_ATTACK : 1 - this.#skill / 2;
    // Once lit, nitro is kept on for as long as it can be used at all.
    const nitro =
      flags & BOOSTING
        ? lock < 1 && spareMps > DRS_HEADROOM_MPS
        : clearRun && spareMps > NITRO_HEADROOM_MPS && tank >= tankToLight;
    return packInput({ nitro, drs: clearRun && spareMps > DRS_HEADROOM_MPS });
  }

  /** Pure pursuit: the steering, as a share of full lock, for the arc that leads to the aiming point. */
  #pursue(): number {
    const track = this.#track;
    const { x, y, courseX, courseY, speedMps } = this.#predictor;
    const distanceM = this.#place.distanceM + Math.max(speedMps * AIM_S, MIN_AIM_M);
    const offsetM = this.#chooseOffsetM(distanceM);
    const dx = valueAt(track, track.x, distanceM) - valueAt(track, track.tangentY, distanceM) * offsetM - x;
    const dy = valueAt(track, track.y, distanceM) + valueAt(track, track.tangentX, distanceM) * offsetM - y;
    const toLeftM = dy * courseX - dx * courseY;
    const isBehind = dx * courseX + dy * courseY < 0;
    if (isBehind) return toLeftM < 0 ? -Infinity : Infinity;
    return (2 * toLeftM) / (dx * dx + dy * dy) / lockCurvature(speedMps, sagAt(track, this.#place.segment));
  }

  #chooseOffsetM(distanceM: number): number {
    const { leftmostM, rightmostM } = this.#traffic;
    const lineM = valueAt(this.#track, this.#line.offsetM, distanceM);
    const wantedM =
      leftmostM < rightmostM ? (leftmostM + rightmostM) / 2 : clamp(lineM + this.#formOffsetM, rightmostM, leftmostM);
    const shiftM = this.#shiftM ?? this.#place.offsetM - lineM;
    const moveM = LANE_CHANGE_M_PER_TICK * Math.min(this.#predictor.speedMps / FULL_LANE_CHANGE_MPS, 1);
    const offsetM = clamp(
      clamp(wantedM, lineM + shiftM - moveM, lineM + shiftM + moveM),
      valueAt(this.#track, this.#line.rightmostM, distanceM),
      valueAt(this.#track, this.#line.leftmostM, distanceM),
    );
    this.#shiftM = offsetM - lineM;
    return offsetM;
  }
}
