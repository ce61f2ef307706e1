// Tracks, fields and single cars for tests of the simulation and the bots.
import { length, wrapAngle } from '../../shared/math/scalar.ts';
import { atan2, cos, sin } from '../../shared/math/trig.ts';
import { BotDriver } from '../../shared/racing/bots/driver.ts';
import { respawn } from '../../shared/racing/sim/placement.ts';
import type { Pose } from '../../shared/racing/sim/pose.ts';
import * as Car from '../../shared/racing/sim/state.ts';
import { roundToGrid } from '../../shared/racing/sim/wire-grid.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { layOut } from '../../shared/racing/track/layout.ts';
import { spotAt } from '../../shared/racing/track/place.ts';
import type { Track, TrackSource } from '../../shared/racing/track/track.ts';

export const CIRCUITS = BUILT_IN_TRACKS.map(buildTrack);
export const [SPRINT, SPEEDWAY, SWITCHBACK, HIGHLANDS, BOWL, FLYOVER] = CIRCUITS;

/** Its two straights cross at right angles, 150 m after the start line. */
export const FIGURE_EIGHT: TrackSource = {
  name: 'eight',
  title: 'Eight',
  points: layOut(12, [
    [350, 0, 60],
    [350, 200, 60],
    [150, 200, 60],
    [150, -200, 60],
    [-150, -200, 60],
    [-150, 0, 20],
  ]),
};

/** Legs 13 m apart, joined by hairpins: the road as it is drawn overlaps itself. */
export const PAPER_CLIP: TrackSource = {
  name: 'paper-clip',
  title: 'Paper clip',
  points: layOut(14, [
    [200, 0, 6],
    [200, 13, 6],
    [-200, 13, 6],
    [-200, 0, 6],
  ]),
};

/** Skills from 0.55 to 1, out of grid order, and every third driver on a keyboard. */
export function mixedField(track: Track, cars: number, seed = 0): BotDriver[] {
  return Array.from({ length: cars }, (_, slot) => {
    const skill = 0.55 + (0.45 * ((slot * 5) % cars)) / cars;
    return new BotDriver(track, { seed: seed * 100 + slot, skill, keyboard: slot % 3 === 1 });
  });
}

interface Launch {
  distanceM: number;
  offsetM?: number;
  speedMps?: number;
  /** To the left of the way the road runs. */
  angleRad?: number;
}

/** Puts a car on the track with a full tank, already moving the way it points. */
export function launch(state: Car.SimState, track: Track, slot: number, how: Launch): Car.SimState {
  const { distanceM, offsetM = 0, speedMps = 0, angleRad = 0 } = how;
  const spot = spotAt(track, distanceM, offsetM);
  const headingRad = spot.headingRad + angleRad;
  respawn(state, track, slot, distanceM);
  state.set([spot.x, spot.y, speedMps * cos(headingRad), speedMps * sin(headingRad), headingRad], slot * Car.STRIDE);
  state[slot * Car.STRIDE + Car.NITRO] = 1;
  roundToGrid(state);
  return state;
}

export function speedMps(state: Car.SimState, slot = 0): number {
  return length(state[slot * Car.STRIDE + Car.VX], state[slot * Car.STRIDE + Car.VY]);
}

/** The angle between where a car points and where it goes. Zero at walking pace, where it means nothing. */
export function sideslipRad({ vx, vy, headingRad }: Pose): number {
  return length(vx, vy) > 10 ? Math.abs(wrapAngle(atan2(vy, vx) - headingRad)) : 0;
}
