import { Vector3 } from 'three';
import { CarMotion } from '../../../client/render/cars/car-motion.ts';
import { ChaseCamera } from '../../../client/render/chase-camera.ts';
import { greenOf, redOf } from '../../../client/render/colour.ts';
import { adviceColour } from '../../../client/render/line-aid.ts';
import { lightsOn } from '../../../client/render/start-lights.ts';
import { Random } from '../../../shared/math/random.ts';
import { createPose } from '../../../shared/racing/sim/pose.ts';
import { spotAt } from '../../../shared/racing/track/place.ts';
import { createSurface, surfaceAt } from '../../../shared/racing/track/surface.ts';
import { BOWL, FLYOVER, HIGHLANDS, SPRINT } from '../../support/driving.ts';

/** A car in a steady left turn of 100 m radius, at 55 m/s. */
function circling(timeS) {
  const headingRad = 0.55 * timeS;
  const [cos, sin] = [Math.cos(headingRad), Math.sin(headingRad)];
  return { ...createPose(), flags: 0, headingRad, x: 100 * sin, y: -100 * cos, vx: 55 * cos, vy: 55 * sin };
}

const onScreen = (camera, { x, y }) => new Vector3(x, y, 0.5).project(camera.lens);

function chase(hz, seconds) {
  const [camera, motion] = [new ChaseCamera(SPRINT), new CarMotion()];
  for (let frame = 0; frame <= hz * seconds; frame++) {
    camera.follow(circling(frame / hz), (1000 * frame) / hz, 1 / hz);
    motion.update(circling(frame / hz), 1 / hz);
  }
  return { camera, motion };
}

test.each([30, 60, 144])('the camera and the lean at %i Hz are those at 240 Hz', (hz) => {
  const [slow, fast] = [chase(hz, 1 / 6), chase(240, 1 / 6)];
  expect(slow.camera.lens.position.distanceTo(fast.camera.lens.position)).toBeLessThan(0.001);
  expect(slow.motion.rollRad).toBeCloseTo(fast.motion.rollRad, 4);
});

test('uneven frames never shake the followed car against the screen', () => {
  const { camera } = chase(60, 3);
  const random = new Random(1);
  camera.reducedMotion = true;
  const places = [];
  for (let timeS = 3, frameS = 0; timeS < 15; frameS = random.between(0.002, 0.08), timeS += frameS) {
    camera.follow(circling(timeS), 1000 * timeS, frameS);
    places.push(onScreen(camera, circling(timeS)));
  }
  expect(Math.max(...places.map((place) => place.distanceTo(places[0])))).toBeLessThan(1e-6);
});

test.each([0.45, 1, 1.78, 3.5])('at an aspect of %d the whole car is in view, at rest and flat out', (aspect) => {
  for (const vx of [0, 128]) {
    const camera = new ChaseCamera(SPRINT);
    camera.lens.aspect = aspect;
    camera.follow({ ...createPose(), vx }, 0, 0);
    const rearCorner = onScreen(camera, { x: -2.6, y: 1 });
    expect(Math.max(Math.abs(rearCorner.x), Math.abs(rearCorner.y))).toBeLessThan(0.9);
  }
});

test.each([HIGHLANDS, BOWL, FLYOVER])(
  'round $source.name the camera clears the road and keeps the car in view',
  (track) => {
    const roadM = ({ x, y }, segment) => surfaceAt(track, x, y, segment, createSurface()).heightM;
    const camera = new ChaseCamera(track);
    const seen = { lowestM: Infinity, furthest: 0 };
    for (let segment = 0; segment < track.segments; segment += 2) {
      for (const turnRad of [0, 1.5, 3, 4.5]) {
        const spot = spotAt(track, segment * track.segmentM, 3);
        camera.lens.aspect = turnRad < 2 ? 1.78 : 0.45;
        camera.cut();
        camera.follow({ ...createPose(), ...spot, headingRad: spot.headingRad + turnRad, segment }, 0, 0);
        const car = new Vector3(spot.x, spot.y, roadM(spot, segment)).project(camera.lens);
        seen.lowestM = Math.min(seen.lowestM, camera.lens.position.z - roadM(camera.lens.position, segment));
        seen.furthest = Math.max(seen.furthest, Math.abs(car.x), Math.abs(car.y));
      }
    }
    expect(seen.lowestM).toBeGreaterThan(1.9);
    expect(seen.furthest).toBeLessThan(0.65);
  },
);

test('speed widens the lens, unless motion is reduced', () => {
  const fovAt = (vx, reducedMotion) => {
    const camera = Object.assign(new ChaseCamera(SPRINT), { reducedMotion });
    camera.follow({ ...createPose(), vx }, 0, 0);
    return camera.lens.fov;
  };
  expect(fovAt(120, false)).toBeGreaterThan(fovAt(0, false) + 10);
  expect(fovAt(120, true)).toBe(fovAt(0, true));
});

test('a car leans out of a turn, dives under braking, and stands level after a respawn', () => {
  const { motion } = chase(60, 1);
  expect(motion.rollRad).toBeGreaterThan(0.03);
  motion.update({ ...createPose(), x: 500, vx: 50 }, 1 / 60);
  expect(motion).toMatchObject({ jumped: true, rollRad: 0, pitchRad: 0 });
  motion.update({ ...createPose(), x: 501, vx: 49.5 }, 1 / 60);
  expect(motion.pitchRad).toBeGreaterThan(0);
});

test('the lights come on one a second, and go out at the start', () => {
  expect([-6000, -5000, -4001, -4000, -1000, -1, 0, 9000].map(lightsOn)).toEqual([0, 1, 1, 2, 5, 5, 0, 0]);
});

test('the racing line is green below its speed and red above it', () => {
  const [slower, faster] = [adviceColour(40, 50), adviceColour(60, 50)];
  expect(greenOf(slower)).toBeGreaterThan(2 * redOf(slower));
  expect(redOf(faster)).toBeGreaterThan(2 * greenOf(faster));
});
