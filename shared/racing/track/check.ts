// What makes a list of points a circuit that can be raced. Every track from outside passes through here.
import { length } from '../../math/scalar.ts';
import { buildTrack } from './build.ts';
import { BRIDGE_GAP_M } from './build-relief.ts';
import { around, between, distinctPoints, loopLengthM, spanM } from './centre-line.ts';
import { heightOf } from './relief.ts';
import type { CentrePoint, Track, TrackSource } from './track.ts';

/** A circuit is refused. The message says where and why, for the person who made the file. */
export class TrackError extends Error {}

/** Names a point as its file does: "line 12". */
export type Where = (index: number) => string;

/** Something that keeps a road from being raced, at one of its points. */
export interface RoadFault {
  index: number;
  problem: string;
}

export const MAX_POINTS = 5000;
export const MAX_TRACK_NAME_LENGTH = 60;
/** A full grid takes 115 m of the lap; the longest has room to spare in the state's 14 bits of segment. */
export const MIN_LAP_M = 300;
export const MAX_LAP_M = 30_000;
/** The wire grid reaches 8,192 m from the origin, and the walls must be on it too. */
const MAX_REACH_M = 8000;
/** To each side of the centre line. The least lets two cars pass. */
export const MIN_SIDE_M = 2.2;
export const MAX_SIDE_M = 25;
/** Rise over run. The steepest stretches of real circuits are about 20%. */
const MAX_GRADIENT = 0.3;
/** The steepest ovals are banked at 33°. */
export const MAX_BANK_DEG = 35;
const MAX_HEIGHT_M = 9000;
/** A bridge may fall this far short of its gap, and the camera still passes under it. */
const BRIDGE_SLACK_M = 0.4;
/** A turn of over 150° (the cosine) at a single point is a mistyped point, not a hairpin. */
const DOUBLING_BACK = -0.866;
/** No circuit packs more road than this into a square of this size. It bounds the work of building one. */
const CROWDED_SQUARE_M = 20;
const CROWDED_ROAD_M = 160;
const SAMPLE_M = 5;

const OVERLAP =
  'the road runs into another part of itself. Give one lap only, keep its stretches 7 m apart, ' +
  'and let them cross at 15° or more';
const NO_BRIDGE =
  'there is no room for a bridge where the road crosses itself. ' +
  `Give the two roads heights ${BRIDGE_GAP_M} m apart, or move the crossings further from each other`;

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u;
const CONTROL = /\p{Cc}/u;

/** Takes JSON from anywhere, and returns a source that is safe to build and race, or throws a `TrackError`. */
export function checkTrackSource(value: unknown, where: Where = (index) => `point ${index + 1}`): TrackSource {
  const source = checkValues(value, where);
  const [fault] = roadFaults(source);
  if (fault) throw new TrackError(`${where(fault.index)}: ${fault.problem}`);
  return source;
}

/** The first half of `checkTrackSource`: the name, the title, each point by itself, and the lap's length. */
export function checkValues(value: unknown, where: Where): TrackSource {
  const { name, title, points }: Partial<Record<keyof TrackSource, unknown>> = Object(value);
  if (typeof name !== 'string' || name.length > MAX_TRACK_NAME_LENGTH || !NAME.test(name)) {
    throw new TrackError(
      `a track's name must be 1 to ${MAX_TRACK_NAME_LENGTH} letters, digits, hyphens or underscores`,
    );
  }
  if (typeof title !== 'string' || title.trim() === '' || title.length > MAX_TRACK_NAME_LENGTH || CONTROL.test(title)) {
    throw new TrackError(`a track's title must be one line of 1 to ${MAX_TRACK_NAME_LENGTH} characters`);
  }
  if (!Array.isArray(points) || points.length < 3 || points.length > MAX_POINTS) {
    throw new TrackError(`a track must have a list of 3 to ${MAX_POINTS} points`);
  }
  const checked = Array.from(points, (point, index) => checkPoint(point, where(index)));
  const source = { name, title, points: withUniformColumns(checked) };
  checkLapLength(loopLengthM(source.points));
  return source;
}

export function checkLapLength(lapM: number): void {
  if (lapM < MIN_LAP_M) {
    throw new TrackError(
      `the lap is too short: ${lapM.toPrecision(3)} m, and the least is ${MIN_LAP_M} m. Are its units right?`,
    );
  }
  if (!(lapM <= MAX_LAP_M)) {
    const km = (lapM / 1000).toPrecision(3);
    throw new TrackError(`the lap is too long: ${km} km, and the most is ${MAX_LAP_M / 1000} km. Are its units right?`);
  }
}

export function checkWidths([, , rightM, leftM]: CentrePoint, place: string): void {
  for (const [side, widthM] of Object.entries({ right: rightM, left: leftM })) {
    if (widthM >= MIN_SIDE_M && widthM <= MAX_SIDE_M) continue;
    throw new TrackError(
      `${place}: the width to the ${side} is ${widthM} m, and must be ${MIN_SIDE_M} to ${MAX_SIDE_M} m`,
    );
  }
}

function checkPoint(value: unknown, place: string): CentrePoint {
  if (!Array.isArray(value) || value.length < 4 || value.length > 6 || !Array.from(value).every(Number.isFinite)) {
    throw new TrackError(
      `${place}: a point must be four numbers: x, y, right width and left width. A height and a bank may follow`,
    );
  }
  const [x, y, rightM, leftM, heightM = 0, bankDeg = 0] = value;
  const point: CentrePoint = [x, y, rightM, leftM, heightM, bankDeg];
  if (Math.max(Math.abs(x), Math.abs(y)) > MAX_REACH_M) {
    throw new TrackError(`${place}: the circuit is too large: it must fit in a square of ${MAX_REACH_M / 500} km`);
  }
  checkWidths(point, place);
  if (Math.abs(heightM) > MAX_HEIGHT_M) {
    throw new TrackError(`${place}: the height is ${heightM} m, and must be within ${MAX_HEIGHT_M} m of zero`);
  }
  if (Math.abs(bankDeg) > MAX_BANK_DEG) {
    throw new TrackError(`${place}: the bank is ${bankDeg}°, and the most is ${MAX_BANK_DEG}° either way`);
  }
  return point;
}

/** A level road with no bank loses both columns, so that it has one layout and one leaderboard however it is written. */
function withUniformColumns(points: CentrePoint[]): CentrePoint[] {
  const isFlat = points.every(([, , , , heightM, bankDeg]) => heightM === points[0][4] && bankDeg === 0);
  return isFlat ? points.map(([x, y, rightM, leftM]) => [x, y, rightM, leftM]) : points;
}

/**
 * Every fault of a source that has passed `checkValues`. It throws if the built lap's length is out of bounds.
 * The road is built last, so a caller that stops at the first fault seldom pays for that.
 */
export function* roadFaults(source: TrackSource): Generator<RoadFault> {
  yield* turnFaults(source.points);
  yield* gradientFaults(source.points);
  const crowded = crowdedPoint(source.points);
  if (crowded === null) yield* builtFaults(buildTrack(source));
  else yield { index: crowded, problem: OVERLAP };
}

function* gradientFaults(points: readonly CentrePoint[]): Generator<RoadFault> {
  const indexes = distinctPoints(points);
  for (const [position, index] of indexes.entries()) {
    const [from, to] = [points[index], points[around(indexes, position + 1)]];
    const gradient = Math.abs(heightOf(to) - heightOf(from)) / spanM(from, to);
    if (!(gradient > MAX_GRADIENT)) continue;
    const problem = `the road is too steep: ${Math.ceil(gradient * 100)}%, and the most is ${MAX_GRADIENT * 100}%`;
    yield { index, problem };
  }
}

function* turnFaults(points: readonly CentrePoint[]): Generator<RoadFault> {
  const indexes = distinctPoints(points);
  for (const [position, index] of indexes.entries()) {
    const [before, point, after] = [-1, 0, 1].map((step) => points[around(indexes, position + step)]);
    const along = (point[0] - before[0]) * (after[0] - point[0]) + (point[1] - before[1]) * (after[1] - point[1]);
    if (along > DOUBLING_BACK * spanM(before, point) * spanM(point, after)) continue;
    yield { index, problem: 'the road doubles back on itself. Is a point mistyped or out of order?' };
  }
}

function crowdedPoint(points: readonly CentrePoint[]): number | null {
  const roadM = new Map<string, number>();
  for (const [index, from] of points.entries()) {
    const to = around(points, index + 1);
    const samples = Math.ceil(spanM(from, to) / SAMPLE_M);
    for (let sample = 0; sample < samples; sample++) {
      const [x, y] = between(from, to, sample / samples);
      const square = `${Math.floor(x / CROWDED_SQUARE_M)},${Math.floor(y / CROWDED_SQUARE_M)}`;
      const totalM = (roadM.get(square) ?? 0) + spanM(from, to) / samples;
      if (totalM > CROWDED_ROAD_M) return index;
      roadM.set(square, totalM);
    }
  }
  return null;
}

/** Where the builder had to narrow the road too far, narrowest first, and where it could not fit a bridge. */
function* builtFaults(track: Track): Generator<RoadFault> {
  checkLapLength(track.lengthM);
  const sideM = track.leftM.map((leftM, node) => Math.min(leftM, track.rightM[node]));
  const narrow = [...sideM.keys()].filter((node) => !(sideM[node] > MIN_SIDE_M - 0.01));
  for (const node of narrow.sort((a, b) => sideM[a] - sideM[b]))
    yield { index: pointNear(track, node), problem: OVERLAP };
  for (const { over, gapM } of track.relief?.bridges ?? []) {
    if (gapM < BRIDGE_GAP_M - BRIDGE_SLACK_M) yield { index: pointNear(track, over), problem: NO_BRIDGE };
  }
}

/** The index of the source's point that is nearest to a node. */
function pointNear(track: Track, node: number): number {
  const distancesM = track.source.points.map(([x, y]) => length(x - track.x[node], y - track.y[node]));
  return Math.max(distancesM.indexOf(Math.min(...distancesM)), 0);
}
