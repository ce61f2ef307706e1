import { CAR } from '../../../../shared/racing/sim/car.ts';
import { createGrid, isClear, respawn } from '../../../../shared/racing/sim/placement.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { roundToGrid } from '../../../../shared/racing/sim/wire-grid.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { createPlace, locate } from '../../../../shared/racing/track/place.ts';
import { CIRCUITS, launch, PAPER_CLIP, SPRINT, speedMps } from '../../../support/driving.ts';

const placeOf = (state, track, slot) => {
  const at = slot * Car.STRIDE;
  return locate(track, state[at + Car.X], state[at + Car.Y], state[at + Car.SEGMENT], createPlace());
};

test.each([...CIRCUITS, buildTrack(PAPER_CLIP)])('a full grid stands in order on the road of $source.name', (track) => {
  const state = createGrid(track, Car.MAX_CARS, 300);
  let aheadM = track.lengthM;
  for (let slot = 0; slot < Car.MAX_CARS; slot++) {
    const { distanceM, offsetM, segment } = placeOf(state, track, slot);
    expect(aheadM - distanceM).toBeGreaterThan(CAR.lengthM);
    expect(Math.abs(offsetM) + CAR.widthM / 2).toBeLessThan(Math.min(track.leftM[segment], track.rightM[segment]));
    expect(isClear(state, track, slot)).toBe(true);
    aheadM = distanceM;
  }
  const rounded = state.slice();
  roundToGrid(rounded);
  expect(state).toEqual(rounded);
});

test('a respawn puts a car at rest on the centre line of any lap, and keeps its tank and its ghosting', () => {
  const state = launch(Car.createState(1), SPRINT, 0, { distanceM: 400, offsetM: 9, speedMps: 50, angleRad: 2 });
  state[Car.FLAGS] = Car.GHOST | Car.BOOSTING | Car.DRS_OPEN;
  respawn(state, SPRINT, 0, 2 * SPRINT.lengthM + 50);
  expect(placeOf(state, SPRINT, 0)).toMatchObject({ distanceM: expect.closeTo(50), offsetM: expect.closeTo(0) });
  expect([speedMps(state), state[Car.HEADING], state[Car.FLAGS], state[Car.NITRO]]).toEqual([0, 0, Car.GHOST, 1]);
});

test.each([
  ['on top of it', { distanceM: 50 }, 0, false],
  ['a ghost on top of it', { distanceM: 51 }, Car.GHOST, false],
  ['across its nose', { distanceM: 53, angleRad: 1.5 }, 0, false],
  ['in the next lane', { distanceM: 50, offsetM: 3 }, 0, true],
  ['gone', { distanceM: 50 }, Car.GONE, true],
])('whether a car is clear of another that is %s', (_, how, flag, clear) => {
  const state = launch(launch(Car.createState(2), SPRINT, 0, { distanceM: 50 }), SPRINT, 1, how);
  Car.setFlag(state, 1, flag, true);
  expect(isClear(state, SPRINT, 0)).toBe(clear);
});
