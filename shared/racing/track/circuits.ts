import { layOut } from './layout.ts';
import type { TrackSource } from './track.ts';

/** Short, wide and quick: a field stays together, and a newcomer learns it in a lap. */
const sprint: TrackSource = {
  name: 'sprint',
  title: 'Sprint Ring',
  points: layOut(18, [
    [180, 0, 50],
    [180, 112, 58],
    [42, 114, 112],
    [-57, 204, 84],
    [-195, 157, 90],
    [-180, 0, 86],
  ]),
};

/** A straight long enough for 285 mph, a big stop at its end, and fast sweeps home. */
const speedway: TrackSource = {
  name: 'speedway',
  title: 'Salt Flat Speedway',
  points: layOut(17, [
    [1180, 0, 48],
    [1205, 150, 60],
    [930, 215, 140],
    [740, 450, 120],
    [430, 330, 150],
    [230, 400, 130],
    [40, 235, 70],
    [-110, 330, 90],
    [-430, 330, 150],
    [-430, 0, 165],
  ]),
};

/** Esses, a hairpin and corners that tighten: it rewards the brakes, not the engine. */
const switchback: TrackSource = {
  name: 'switchback',
  title: 'Switchback Park',
  points: layOut(15, [
    [250, 0, 30],
    [250, -105, 42],
    [345, -170, 50],
    [300, -320, 48],
    [185, -270, 55],
    [110, -335, 50],
    [25, -275, 55],
    [-55, -340, 60],
    [-245, -340, 23],
    [-245, -288, 23],
    [-115, -255, 70],
    [-35, -185, 80],
    [115, -175, 32],
    [115, -95, 36],
    [-60, -80, 110],
    [-175, -165, 55],
    [-290, -120, 50],
    [-255, 0, 60],
  ]),
};

export const BUILT_IN_TRACKS: readonly TrackSource[] = [sprint, speedway, switchback];
