// Finds where cars touch walls and each other, or may within the step. planck's collision routines do the geometry on
// shapes that hold no state; cheap tests come first, so that a car on an open road never reaches them.
import {
  CollideEdgePolygon,
  CollidePolygons,
  Edge,
  Manifold,
  Polygon,
  type TransformValue,
  WorldManifold,
} from 'planck';
import { length } from '../../math/scalar.ts';
import { MAX_WALL_TAPER } from '../track/build.ts';
import { nodeAt, segmentsAhead } from '../track/place.ts';
import type { Track } from '../track/track.ts';
import type { Body } from './bodies.ts';
import { CAR } from './car.ts';
import { addContact } from './solver.ts';
import { FLAGS, LAGGING, type SimState, VX, VY, YAW_RATE } from './state.ts';
import { STEP_S } from './time.ts';

const HALF_LENGTH_M = CAR.lengthM / 2;
const HALF_WIDTH_M = CAR.widthM / 2;
const RADIUS_M = length(HALF_LENGTH_M, HALF_WIDTH_M);
/** Cut corners glance off where square ones would catch. */
const CHAMFER_M = 0.3;

export const HULL = [
  [HALF_LENGTH_M, HALF_WIDTH_M - CHAMFER_M],
  [HALF_LENGTH_M - 2 * CHAMFER_M, HALF_WIDTH_M],
  [2 * CHAMFER_M - HALF_LENGTH_M, HALF_WIDTH_M],
  [-HALF_LENGTH_M, HALF_WIDTH_M - CHAMFER_M],
].flatMap(([x, y]) => [
  { x, y },
  { x, y: -y },
]);

/** A contact is looked for this much beyond where the step can carry the car, in case another contact pushes it. */
const SPARE_M = 0.03;
/** No car covers more than this in a step, even one that is hit from behind at full speed. */
const MAX_TRAVEL_M = 0.7;
/** Round the inside of a hairpin, things that touch can be this many segments apart. Further apart is another level. */
const SAME_LEVEL_SEGMENTS = 12;

const GROUND: TransformValue = { p: { x: 0, y: 0 }, q: { s: 0, c: 1 } };
const hull = new Polygon(HULL);
const edge = new Edge().setPrevVertex(GROUND.p).setNextVertex(GROUND.p);
edge.m_radius = 0;
const manifold = new Manifold();
const points = new WorldManifold();

/** Whether two cars are on the same stretch of road, and close enough that they might touch within a step. */
export function areNeighbours(track: Track, car: Body, other: Body): boolean {
  const dx = other.p.x - car.p.x;
  const dy = other.p.y - car.p.y;
  const reachM = 2 * (RADIUS_M + MAX_TRAVEL_M);
  if (dx * dx + dy * dy > reachM * reachM) return false;
  return Math.abs(segmentsAhead(track, car.place.segment, other.place.segment)) <= SAME_LEVEL_SEGMENTS;
}

/** Whether the cars are within `marginM` of each other. If so, `manifold` says where. */
export function comeWithin(car: Body, other: Body, marginM: number): boolean {
  const dx = other.p.x - car.p.x;
  const dy = other.p.y - car.p.y;
  const { s, c } = car.q;
  if (Math.abs(dy * c - dx * s) > HALF_WIDTH_M + reachAlong(other, -s, c) + marginM) return false;
  if (Math.abs(dx * c + dy * s) > HALF_LENGTH_M + reachAlong(other, c, s) + marginM) return false;
  // planck reports what lies within the sum of the shapes' radii, which makes the contact speculative.
  hull.m_radius = marginM / 2;
  CollidePolygons(manifold, hull, other, hull, car);
  return manifold.pointCount > 0;
}

export function findCarContacts(state: SimState, track: Track, car: Body, other: Body): void {
  const lags = (state[car.at + FLAGS] & LAGGING) !== 0;
  const otherLags = (state[other.at + FLAGS] & LAGGING) !== 0;
  // Two lagging cars meet as equals. A push from behind would be free speed, so there is none.
  if (lags !== otherLags && (lags ? isAhead(track, car, other) : isAhead(track, other, car))) return;
  const closingMps = length(state[car.at + VX] - state[other.at + VX], state[car.at + VY] - state[other.at + VY]);
  const swingMps = RADIUS_M * (Math.abs(state[car.at + YAW_RATE]) + Math.abs(state[other.at + YAW_RATE]));
  if (comeWithin(car, other, (closingMps + swingMps) * STEP_S + SPARE_M)) {
    keepManifold(car, other, lags || !otherLags, otherLags || !lags);
  }
}

function isAhead(track: Track, car: Body, other: Body): boolean {
  const { segment } = car.place;
  return (car.p.x - other.p.x) * track.tangentX[segment] + (car.p.y - other.p.y) * track.tangentY[segment] > 0;
}

export function findWallContacts(state: SimState, track: Track, car: Body): void {
  const { segment, offsetM } = car.place;
  const reachM = RADIUS_M + MAX_TRAVEL_M;
  const clearM = reachM + (reachM + track.segmentM) * MAX_WALL_TAPER;
  if (track.leftWallM[segment] - offsetM < clearM) followWall(state, track, car, 1);
  if (track.rightWallM[segment] + offsetM < clearM) followWall(state, track, car, -1);
}

/** How far the car's bounding box reaches from its centre along a unit vector. */
function reachAlong({ q }: Body, x: number, y: number): number {
  return HALF_LENGTH_M * Math.abs(x * q.c + y * q.s) + HALF_WIDTH_M * Math.abs(y * q.c - x * q.s);
}

/** Tries the wall's edges beside the car, and both ways from there until they are out of reach. `side` is 1 for left. */
function followWall(state: SimState, track: Track, car: Body, side: number): void {
  const { segment } = car.place;
  for (let step = 0; step < SAME_LEVEL_SEGMENTS; step++) {
    tryEdge(state, track, car, side, segment + step);
    if (isOutOfReach(car, edge.m_vertex2)) break;
  }
  for (let step = 1; step < SAME_LEVEL_SEGMENTS; step++) {
    tryEdge(state, track, car, side, segment - step);
    if (isOutOfReach(car, edge.m_vertex1)) break;
  }
}

function isOutOfReach(car: Body, vertex: { x: number; y: number }): boolean {
  return length(vertex.x - car.p.x, vertex.y - car.p.y) > RADIUS_M + MAX_TRAVEL_M;
}

function tryEdge(state: SimState, track: Track, car: Body, side: number, segment: number): void {
  const { m_vertex1: from, m_vertex2: to } = edge;
  placeWallVertex(track, side, segment, from);
  placeWallVertex(track, side, segment + 1, to);
  const inwardPerM = side / length(to.x - from.x, to.y - from.y);
  const inwardX = (to.y - from.y) * inwardPerM;
  const inwardY = (from.x - to.x) * inwardPerM;
  const gapM = (car.p.x - from.x) * inwardX + (car.p.y - from.y) * inwardY - reachAlong(car, inwardX, inwardY);
  const closingMps = Math.max(-state[car.at + VX] * inwardX - state[car.at + VY] * inwardY, 0);
  const marginM = (closingMps + RADIUS_M * Math.abs(state[car.at + YAW_RATE])) * STEP_S + SPARE_M;
  if (gapM > marginM) return;
  // The neighbouring vertices tell planck that the wall goes on, so that the car cannot catch on the end of an edge.
  placeWallVertex(track, side, segment - 1, edge.m_vertex0);
  placeWallVertex(track, side, segment + 2, edge.m_vertex3);
  hull.m_radius = marginM;
  CollideEdgePolygon(manifold, edge, GROUND, hull, car);
  if (manifold.pointCount > 0) keepManifold(car, null, true, false);
}

function placeWallVertex(track: Track, side: number, index: number, out: { x: number; y: number }): void {
  const node = nodeAt(track, index);
  const offsetM = side > 0 ? track.leftWallM[node] : -track.rightWallM[node];
  out.x = track.x[node] - track.tangentY[node] * offsetM;
  out.y = track.y[node] + track.tangentX[node] * offsetM;
}

function keepManifold(car: Body, other: Body | null, movesCar: boolean, movesOther: boolean): void {
  manifold.getWorldManifold(points, other ?? GROUND, 0, car, 0);
  for (let index = 0; index < manifold.pointCount; index++) {
    const contact = addContact(car, other);
    contact.movesCar = movesCar;
    contact.movesOther = movesOther;
    contact.x = points.points[index].x;
    contact.y = points.points[index].y;
    contact.normalX = points.normal.x;
    contact.normalY = points.normal.y;
    contact.gapM = points.separations[index];
  }
}
