import { Quaternion, Vector3 } from 'three';
import { layoutOf } from '../../../../server/store/layout.ts';
import { decodeTelemetry, encodeTelemetry } from '../../../../shared/protocol/telemetry.ts';
import { timeFlyingLap } from '../../../../shared/racing/bots/practice.ts';
import { racingLine } from '../../../../shared/racing/bots/racing-line.ts';
import { readCarTelemetry, telemetryOf } from '../../../../shared/racing/peer/car-telemetry.ts';
import { CAR, DRAG, GRAVITY_MPS2 } from '../../../../shared/racing/sim/car.ts';
import { packInput } from '../../../../shared/racing/sim/input.ts';
import { createPose, readPose } from '../../../../shared/racing/sim/pose.ts';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { advanceTick } from '../../../../shared/racing/sim/step.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { BRIDGE_GAP_M } from '../../../../shared/racing/track/build-relief.ts';
import { subdivided } from '../../../../shared/racing/track/centre-line.ts';
import { checkTrackSource } from '../../../../shared/racing/track/check.ts';
import { importTrack } from '../../../../shared/racing/track/import/import-track.ts';
import { createSurface, surfaceAt } from '../../../../shared/racing/track/surface.ts';
import { writeTrackFile } from '../../../../shared/racing/track/track-file.ts';
import { BOWL, FIGURE_EIGHT, FLYOVER, HIGHLANDS, launch, SPEEDWAY, speedMps } from '../../../support/driving.ts';
import { drive as gpsLaps, gpx } from '../../../support/track-files.ts';

/** `relief` gives the height and the bank at a point. */
const reshaped = (source, relief) => ({
  ...source,
  points: subdivided(source.points, 10).map(([x, y, right, left]) => [x, y, right, left, ...relief(x, y)]),
});
/** The long straight runs along x, over a crest at 300 m and through a dip at 600 m. */
const WAVES = buildTrack(reshaped(SPEEDWAY.source, (x) => [-15 * Math.cos((Math.PI * x) / 300), 0]));

const carOn = (track, how) => launch(Car.createState(1), track, 0, how);
const surfaceUnder = (track, state) =>
  surfaceAt(track, state[Car.X], state[Car.Y], state[Car.SEGMENT], createSurface());
function drive(track, state, controls, ticks) {
  for (let tick = 0; tick < ticks; tick++) advanceTick(state, track, [packInput(controls)]);
  return state;
}

test.each([
  ['up', 60],
  ['down', 340],
])("a coasting car's energy follows its height, %s a hill", (_, distanceM) => {
  const rollingN = 220;
  const state = carOn(WAVES, { distanceM, speedMps: 35 });
  const energyM = () => speedMps(state) ** 2 / (2 * GRAVITY_MPS2) + surfaceUnder(WAVES, state).heightM;
  const [startM, startHeightM] = [energyM(), surfaceUnder(WAVES, state).heightM];
  let lostJ = 0;
  for (let tick = 0; tick < 300; tick++) {
    lostJ += ((DRAG * speedMps(state) ** 2 + rollingN) * speedMps(state)) / 60;
    drive(WAVES, state, {}, 1);
  }
  expect(Math.abs(surfaceUnder(WAVES, state).heightM - startHeightM)).toBeGreaterThan(15);
  expect(Math.abs(energyM() + lostJ / (CAR.massKg * GRAVITY_MPS2) - startM)).toBeLessThan(0.1);
});

test('the brakes bite less on a crest than on the flat, and more in a dip', () => {
  const shedMps = (track, distanceM) =>
    35 - speedMps(drive(track, carOn(track, { distanceM, speedMps: 35 }), { brake: 1 }, 6));
  expect(shedMps(WAVES, 298)).toBeLessThan(0.95 * shedMps(SPEEDWAY, 298));
  expect(shedMps(WAVES, 598)).toBeGreaterThan(1.05 * shedMps(SPEEDWAY, 598));
});

test('a car waits on a hill or a bank without creeping, and can drive off', () => {
  for (const [track, distanceM] of [
    [WAVES, 150],
    [BOWL, 400],
  ]) {
    const state = carOn(track, { distanceM });
    const parked = state.slice(0, 2);
    expect(drive(track, state, {}, 120).slice(0, 2)).toEqual(parked);
    expect(speedMps(drive(track, state, { throttle: 1 }, 60))).toBeGreaterThan(5);
  }
});

test('banking makes a corner faster, and leaning outward makes it slower, for the car and in the plan', () => {
  const tracks = [-1, 0, 1].map((lean) => {
    const points = BOWL.source.points.map(([x, y, right, left, , bank]) => [x, y, right, left, 0, lean * bank]);
    return buildTrack({ ...BOWL.source, points });
  });
  const [outward, level, banked] = tracks.map((track) => timeFlyingLap(track).lapS);
  expect(banked).toBeLessThan(level - 1);
  expect(outward).toBeGreaterThan(level + 1);
  const slowestMps = tracks.map((track) => Math.min(...racingLine(track).speedMps));
  expect(slowestMps).toEqual(slowestMps.toSorted((a, b) => a - b));
});

test('telemetry stands the car on the road, and is read back with its heading', () => {
  for (const [track, distanceM] of [
    [HIGHLANDS, 520],
    [BOWL, 400],
  ]) {
    const state = carOn(track, { distanceM, offsetM: -4, speedMps: 40, angleRad: 0.5 });
    const { heightM, slopeX, slopeY } = surfaceUnder(track, state);
    const pose = readPose(state, 0, createPose());
    const bytes = encodeTelemetry(telemetryOf(track, pose, 0, { sequence: 1, timeMs: 0, slot: 0 }));
    const { position, velocity, orientation } = decodeTelemetry(bytes);
    const normal = new Vector3(-slopeX, -slopeY, 1).normalize();
    expect(Math.min(heightM, 100 * Math.hypot(slopeX, slopeY))).toBeGreaterThan(4);
    expect(position[2]).toBeCloseTo(heightM, 1);
    expect(new Vector3(...velocity).dot(normal)).toBeCloseTo(0, 1);
    expect(new Vector3(0, 0, 1).applyQuaternion(new Quaternion(...orientation)).distanceTo(normal)).toBeLessThan(1e-3);
    readCarTelemetry(track, 0, bytes, state);
    expect(state[Car.HEADING]).toBeCloseTo(pose.headingRad, 3);
  }
});

test('a positive bank raises the right edge', () => {
  const heightAt = (offsetM) => surfaceUnder(BOWL, carOn(BOWL, { distanceM: 400, offsetM })).heightM;
  expect(heightAt(-5) - heightAt(5)).toBeCloseTo(10 * Math.tan((24 * Math.PI) / 180), 1);
});

describe('a crossing', () => {
  const notesOf = (source) => importTrack(writeTrackFile(source), 'eight.json').notes.join(' ');

  test('with room for a bridge is left as it is', () => {
    expect(FLYOVER.relief.bridges).toMatchObject([{ movedM: 0 }]);
    expect(notesOf(FLYOVER.source)).not.toContain('raised');
  });

  test('with too little headroom is raised into a bridge, and a note says so', () => {
    const source = reshaped(FIGURE_EIGHT, (x) => [x / 20, 10]);
    const track = buildTrack(source);
    const [{ over, under, gapM }] = track.relief.bridges;
    expect(gapM).toBeGreaterThanOrEqual(BRIDGE_GAP_M);
    expect(track.relief.heightM[over] - track.relief.heightM[under]).toBeGreaterThan(BRIDGE_GAP_M + 2);
    expect(notesOf(source)).toMatch(/upper road was raised and the lower one sunk, by up to \d/);
    expect(timeFlyingLap(track).lapS).toBeLessThan(45);
  });

  test('is refused where three roads meet, and each would have to pass over the next', () => {
    const points = Array.from({ length: 240 }, (_, point) => {
      const angleRad = (Math.PI * point) / 240;
      const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
      const [outM, asideM] = [300 * Math.cos(3 * angleRad), 4 * Math.sin(3 * angleRad)];
      return [outM * cos - asideM * sin, outM * sin + asideM * cos, 5, 5, 3 * Math.sin(6 * angleRad), 0];
    });
    expect(() => checkTrackSource({ name: 'knot', title: 'Knot', points })).toThrow(
      /^point \d+: .*no room for a bridge/,
    );
  });
});

test('a noisy GPS lap with heights is raced as a hill, and a bot laps it', () => {
  const { source } = importTrack(gpx(gpsLaps(HIGHLANDS, { laps: 1.1, hz: 5, noiseM: 1.5 })), 'lap.gpx', {
    heights: true,
  });
  const track = buildTrack(source);
  expect(Math.abs(Math.max(...track.relief.heightM) - 30)).toBeLessThan(3);
  expect(timeFlyingLap(track).lapS).toBeLessThan(1.1 * timeFlyingLap({ ...track, relief: null }).lapS);
});

test('heights and banks are part of a layout, and a level road has the layout of a flat one', () => {
  const withColumns = (relief) =>
    checkTrackSource({
      ...SPEEDWAY.source,
      points: SPEEDWAY.source.points.map((point) => [...point, ...relief(point)]),
    });
  const [level, hilly, banked] = [() => [40, 0], ([x]) => [x / 100, 0], () => [0, 2]].map(withColumns);
  expect(buildTrack(level).relief).toBeNull();
  expect(layoutOf(level)).toBe(layoutOf(SPEEDWAY.source));
  expect(new Set([level, hilly, banked].map(layoutOf)).size).toBe(3);
});
