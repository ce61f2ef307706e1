// The fast way round: a path that spreads each corner over the whole road, and the speed that it can be taken at.
import { clamp, length } from '../../math/scalar.ts';
import { CAR, DRAG, GRAVITY_MPS2, gripMps2, lockCurvature } from '../sim/car.ts';
import { curvatureThrough } from '../track/centre-line.ts';
import { nodeAt } from '../track/place.ts';
import { sagAt } from '../track/surface.ts';
import type { Track } from '../track/track.ts';

/** One value for each of the track's nodes. */
export interface RacingLine {
  /** To the left of the centre line. */
  readonly offsetM: Float64Array;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The highest speed at which the car makes this corner and those after it. The engine may not reach it. */
  readonly speedMps: Float64Array;
  /** The offsets between which a car is safely on the road. */
  readonly leftmostM: Float64Array;
  readonly rightmostM: Float64Array;
}

/** From the car's middle to the tarmac's edge, and to a wall, which forgives less. */
const EDGE_MARGIN_M = 1.7;
const WALL_MARGIN_M = 2.8;
/** The line is shaped coarsely first, between nodes this far apart, because a change spreads one stride a sweep. */
const STRIDES = [12, 6, 3, 2, 1];
const SWEEPS = 40;

/** Above any car's top speed, so that the line sets no limit on a straight. */
const MAX_PLANNED_MPS = 140;
const MIN_PLANNED_MPS = 8;
/** What is planned for, of full lock and full braking. The rest is kept for corrections. */
const LOCK_SHARE = 0.88;
const BRAKE_SHARE = 0.8;

const lines = new WeakMap<Track, RacingLine>();

export function racingLine(track: Track): RacingLine {
  return lines.get(track) ?? cacheRacingLine(track, plan(track));
}

export function hasRacingLine(track: Track): boolean {
  return lines.has(track);
}

/** Makes `racingLine` return this line, which another thread may have planned. */
export function cacheRacingLine(track: Track, line: RacingLine): RacingLine {
  lines.set(track, line);
  return line;
}

/** What full braking in a straight line achieves, in m/s². */
export function brakingMps2(speedMps: number, sag = 0): number {
  return (
    Math.min(0.9 * gripMps2(speedMps, sag), CAR.maxBrakeN / CAR.massKg) + (DRAG * speedMps * speedMps) / CAR.massKg
  );
}

function plan(track: Track): RacingLine {
  const roomM = (roadM: Float64Array, wallM: Float64Array) =>
    roadM.map((edgeM, node) => Math.max(Math.min(edgeM - EDGE_MARGIN_M, wallM[node] - WALL_MARGIN_M), 0));
  const line = {
    offsetM: new Float64Array(track.segments),
    x: track.x.slice(),
    y: track.y.slice(),
    speedMps: new Float64Array(track.segments),
    leftmostM: roomM(track.leftM, track.leftWallM),
    rightmostM: roomM(track.rightM, track.rightWallM).map((metres) => -metres),
  };
  for (const stride of STRIDES) for (let sweep = 0; sweep < SWEEPS; sweep++) evenOutCurvature(track, line, stride);
  planSpeeds(track, line);
  return line;
}

function curvatureAt(track: Track, { x, y }: RacingLine, node: number, stride: number): number {
  const before = nodeAt(track, node - stride);
  const after = nodeAt(track, node + stride);
  return curvatureThrough(x[before], y[before], x[node], y[node], x[after], y[after]);
}

/** Moves each node across the road, towards where the line bends there as much as it does on either side. */
function evenOutCurvature(track: Track, line: RacingLine, stride: number): void {
  const { x, y, offsetM } = line;
  for (let node = 0; node < track.segments; node++) {
    const before = nodeAt(track, node - stride);
    const after = nodeAt(track, node + stride);
    const beforeM = length(x[node] - x[before], y[node] - y[before]);
    const afterM = length(x[after] - x[node], y[after] - y[node]);
    const wanted =
      (curvatureAt(track, line, before, stride) * afterM + curvatureAt(track, line, after, stride) * beforeM) /
      (beforeM + afterM);
    // A node that moves 1 m to the left takes 2 / (beforeM * afterM) off its curvature, and adds to its neighbours'.
    const moveM = 0.4 * (curvatureAt(track, line, node, stride) - wanted) * beforeM * afterM;
    offsetM[node] = clamp(offsetM[node] + moveM, line.rightmostM[node], line.leftmostM[node]);
    x[node] = track.x[node] - track.tangentY[node] * offsetM[node];
    y[node] = track.y[node] + track.tangentX[node] * offsetM[node];
  }
}

/** By bisection: the steering's reach only falls as speed rises. `outwardMps2` is the pull of a road that leans outward. */
function cornerSpeedMps(curvature: number, sag: number, outwardMps2: number): number {
  let speedMps = MAX_PLANNED_MPS / 2;
  for (let stepMps = speedMps / 2; stepMps > 0.01; stepMps /= 2) {
    const needed = curvature + outwardMps2 / (speedMps * speedMps);
    speedMps += LOCK_SHARE * lockCurvature(speedMps, sag) > needed ? stepMps : -stepMps;
  }
  return Math.max(speedMps, MIN_PLANNED_MPS);
}

function planSpeeds(track: Track, line: RacingLine): void {
  const { x, y, speedMps } = line;
  const { relief } = track;
  const leftward = speedMps.map((_, node) => curvatureAt(track, line, node, 2));
  const curvature = leftward.map(Math.abs);
  leftward.forEach((turn, node) => {
    const outwardMps2 = Math.max(GRAVITY_MPS2 * (relief?.crossSlope[node] ?? 0) * Math.sign(turn), 0);
    speedMps[node] = cornerSpeedMps(curvature[node], sagAt(track, node), outwardMps2);
  });
  // Backwards and twice round, so that braking for the first corner reaches back across the start line.
  for (let index = 2 * track.segments; index > 0; index--) {
    const node = nodeAt(track, index - 1);
    const next = nodeAt(track, index);
    const exitMps = speedMps[next];
    const sag = sagAt(track, next);
    const cornering = Math.min((curvature[next] * exitMps * exitMps) / gripMps2(exitMps, sag), 0.95);
    const brakesMps2 = BRAKE_SHARE * brakingMps2(exitMps, sag) * (1 - cornering * cornering);
    const slowingMps2 = Math.max(brakesMps2 + GRAVITY_MPS2 * (relief?.gradient[next] ?? 0), 0);
    const spanM = length(x[next] - x[node], y[next] - y[node]);
    speedMps[node] = Math.min(speedMps[node], Math.sqrt(exitMps * exitMps + 2 * slowingMps2 * spanM));
  }
}
