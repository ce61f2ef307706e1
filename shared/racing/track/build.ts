import { length } from '../../math/scalar.ts';
import { buildRelief } from './build-relief.ts';
import { centreLine, curvatureThrough, loopLengthM } from './centre-line.ts';
import { clearance, findCrossings } from './clearance.ts';
import type { Track, TrackSource } from './track.ts';

/** Room to run wide and come back, yet too little for a short cut. */
const RUN_OFF_M = 6;
/** Two walls that stand back to back each keep this far from the line between them. */
const WALL_THICKNESS_M = 0.8;
/** The least ground between tarmac and wall. */
const VERGE_M = 0.4;
/** A wall closes in by at most this much a metre, so that a car slides along it and never meets it head on. */
export const MAX_WALL_TAPER = 0.12;

const built = new WeakMap<TrackSource, Track>();

/** The same bits on every JavaScript engine. A source from outside goes through `checkTrackSource` first. */
export function buildTrack(source: TrackSource): Track {
  return builtTrack(source) ?? cacheTrack(build(source));
}

/** Undefined if `buildTrack` would have to compute it. */
export function builtTrack(source: TrackSource): Track | undefined {
  return built.get(source);
}

/** Makes `buildTrack` return this track, which another thread may have built. */
export function cacheTrack(track: Track): Track {
  built.set(track.source, track);
  return track;
}

function build(source: TrackSource): Track {
  const nodes = centreLine(source.points);
  const segments = nodes.length;
  const lengthM = loopLengthM(nodes);
  const segmentM = lengthM / segments;
  const [x, y, wantedRightM, wantedLeftM] = [0, 1, 2, 3].map((column) =>
    Float64Array.from(nodes, (node) => node[column] ?? 0),
  );
  const [tangentX, tangentY, curvature] = [x.slice(), x.slice(), x.slice()];
  for (let node = 0; node < segments; node++) {
    const before = (node + segments - 1) % segments;
    const after = (node + 1) % segments;
    const chordM = length(x[after] - x[before], y[after] - y[before]) || 1;
    tangentX[node] = (x[after] - x[before]) / chordM;
    tangentY[node] = (y[after] - y[before]) / chordM;
    curvature[node] = curvatureThrough(x[before], y[before], x[node], y[node], x[after], y[after]);
  }

  const line = { segments, segmentM, x, y, tangentX, tangentY };
  const extentM = nodes.reduce((most, node) => Math.max(most, node[2], node[3]), 0) + RUN_OFF_M + WALL_THICKNESS_M;
  const crossings = findCrossings(line, extentM);
  const room = clearance(line, crossings, extentM);
  const left = fitSide(wantedLeftM, room.leftM, segmentM);
  const right = fitSide(wantedRightM, room.rightM, segmentM);
  const plan: Track = {
    ...line,
    source,
    lengthM,
    curvature,
    leftM: left.roadM,
    rightM: right.roadM,
    leftWallM: left.wallM,
    rightWallM: right.wallM,
    crossings,
    relief: null,
  };
  // Assigned, so that flat and hilly tracks have one shape for V8's inline caches.
  return source.points[0].length > 4 ? Object.assign(plan, { relief: buildRelief(plan, nodes) }) : plan;
}

/** Where ground is short, the run-off gives way first and then the tarmac. */
function fitSide(wantedM: Float64Array, roomM: Float64Array, segmentM: number) {
  const wallM = wantedM.map((roadM, node) => Math.min(roadM + RUN_OFF_M, roomM[node] - WALL_THICKNESS_M));
  const count = wallM.length;
  const taperM = MAX_WALL_TAPER * segmentM;
  // Twice round each way, so that a narrow place tapers across the start line too.
  for (let step = 0; step < 2 * count; step++) {
    const [behind, ahead] = [step % count, (step + 1) % count];
    wallM[ahead] = Math.min(wallM[ahead], wallM[behind] + taperM);
    wallM[count - 1 - ahead] = Math.min(wallM[count - 1 - ahead], wallM[count - 1 - behind] + taperM);
  }
  return { wallM, roadM: wantedM.map((roadM, node) => Math.min(roadM, wallM[node] - VERGE_M)) };
}
