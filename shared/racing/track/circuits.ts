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

/** Up through the woods to a blind summit, and down again to brake on the slope. */
const highlands: TrackSource = {
  name: 'highlands',
  title: 'Highland Pass',
  points: layOut(16, [
    [260, 0, 70, 0, 6],
    [330, 190, 90, 19, 4],
    [500, 300, 55, 39, 8],
    [400, 480, 70, 58, 0],
    [190, 400, 110, 46, 6],
    [10, 520, 80, 66, 0],
    [-250, 470, 42, 44, 10],
    [-130, 270, 75, 24, 5],
    [-330, 150, 70, 9, 4],
    [-270, 0, 65, 3, 5],
  ]),
};

/** Two steep ends, one tighter than the other, and a kink in the back straight: a race of slipstreams. */
const bowl: TrackSource = {
  name: 'bowl',
  title: 'Thunder Bowl',
  points: layOut(20, [
    [400, 0, 115, 5, 24],
    [400, 250, 115, 5, 24],
    [0, 250, 500, 2, 7],
    [-370, 160, 72, 4, 20],
    [-370, 0, 72, 4, 20],
  ]),
};

/** A figure-eight: under the bridge at full speed, round a climbing loop, and back over the top. */
const flyover: TrackSource = {
  name: 'flyover',
  title: 'Flyover Eight',
  points: layOut(16, [
    [440, 0, 60, 0, 8],
    [440, 230, 85, 5, 10],
    [190, 250, 80, 10, 6],
    [190, -220, 48, 10, 4],
    [-20, -260, 110, 6, 0],
    [-230, -190, 70, 3, 8],
    [-210, 0, 70, 1, 8],
  ]),
};

/** Names that no host's track may take. A host's track may predate any other built-in, so it replaces that one. */
export const RESERVED_TRACKS: readonly TrackSource[] = [sprint, speedway, switchback];

export const BUILT_IN_TRACKS: readonly TrackSource[] = [...RESERVED_TRACKS, highlands, bowl, flyover];
