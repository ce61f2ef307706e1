// Cars and their drivers on a track, with no network and no referee.
import { wrapAround } from '../../math/scalar.ts';
import { type Input, wantsRespawn } from '../sim/input.ts';
import { createGrid } from '../sim/placement.ts';
import { createPose, type Pose, readPose } from '../sim/pose.ts';
import type { SimState } from '../sim/state.ts';
import { advanceTick, type SimObserver } from '../sim/step.ts';
import { TICKS_PER_S } from '../sim/time.ts';
import { createPlace, locate } from '../track/place.ts';
import type { Place, Track } from '../track/track.ts';
import { BotDriver } from './driver.ts';

type Driver = Pick<BotDriver, 'drive'>;

export class Practice {
  readonly track: Track;
  readonly state: SimState;
  tick = 0;
  /** These are by slot, and hold for the last tick. */
  readonly inputs: Input[];
  readonly poses: readonly Pose[];
  readonly places: readonly Place[];
  /** From the start line, over all laps. */
  readonly distancesM: number[];
  readonly #drivers: readonly Driver[];

  constructor(track: Track, drivers: readonly Driver[]) {
    this.track = track;
    this.state = createGrid(track, drivers.length, 0);
    this.inputs = drivers.map(() => 0);
    this.poses = drivers.map(createPose);
    this.places = drivers.map(createPlace);
    this.distancesM = drivers.map(() => 0);
    this.#drivers = drivers;
    this.#look();
  }

  advance(observer?: SimObserver): void {
    this.#drivers.forEach((driver, slot) => {
      this.inputs[slot] = driver.drive(this.poses, slot);
    });
    advanceTick(this.state, this.track, this.inputs, observer);
    this.tick++;
    this.#look();
  }

  #look(): void {
    this.poses.forEach((pose, slot) => {
      readPose(this.state, slot, pose);
      const { distanceM } = locate(this.track, pose.x, pose.y, pose.segment, this.places[slot]);
      this.distancesM[slot] += wrapAround(distanceM - this.distancesM[slot], this.track.lengthM);
    });
  }
}

/** Any bot that is getting round at all does better than this. */
const CRAWL_MPS = 3;

/** The best bot's second lap, which has a flying start; or how far round the lap it got stuck. */
export function timeFlyingLap(track: Track): { lapS: number } | { stuckAtM: number } {
  const practice = new Practice(track, [new BotDriver(track, { seed: 1, skill: 1 })]);
  const lineTicks: number[] = [];
  for (const lap of [1, 2]) {
    while (practice.distancesM[0] < lap * track.lengthM) {
      const crawling = practice.tick > (lap * track.lengthM * TICKS_PER_S) / CRAWL_MPS;
      if (crawling || wantsRespawn(practice.inputs[0])) return { stuckAtM: practice.places[0].distanceM };
      practice.advance();
    }
    lineTicks.push(practice.tick);
  }
  return { lapS: (lineTicks[1] - lineTicks[0]) / TICKS_PER_S };
}
