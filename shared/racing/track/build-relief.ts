// From the heights and banks of a centre line to a road surface that is smooth, and has room under its bridges.
import { clamp, length } from '../../math/scalar.ts';
import { cos, sin } from '../../math/trig.ts';
import { around } from './centre-line.ts';
import { createPlace, locate, segmentsAhead, spotAt, valueAt } from './place.ts';
import { heightOf, movingMean } from './relief.ts';
import type { Bridge, CentrePoint, Crossing, Relief, Track } from './track.ts';

/** Heights and banks are averaged over this many nodes each way, three times, so that a kink is no jolt at speed. */
const BLUR_NODES = 4;
/** From road to road at a bridge. It leaves room for the deck, and for the camera beneath it. */
export const BRIDGE_GAP_M = 7;
/** Roads that cross with less are moved apart, over ramps of this length. */
const RAMP_M = 120;
/** Blurring and neighbouring bridges undo part of each move, so it overshoots and is repeated. */
const OVERSHOOT_M = 0.05;
const MAX_ROUNDS = 8;

type Levels = Pick<Relief, 'heightM' | 'crossSlope'>;

/** `plan` is the track as seen from above, and `nodes` is its centre line. */
export function buildRelief(plan: Track, nodes: readonly CentrePoint[]): Relief {
  const lowestM = Math.min(...plan.source.points.map(heightOf));
  const crossSlope = blurred(
    nodes.map(([, , , , , bankDeg = 0]) => -sin((bankDeg * Math.PI) / 180) / cos((bankDeg * Math.PI) / 180)),
  );
  const heightM = blurred(nodes.map((node) => heightOf(node) - lowestM));
  const bridges = makeBridges(plan, { heightM, crossSlope });
  const gradient = slopeOf(heightM, plan.segmentM);
  const tiltCosine = gradient.map((along, node) => 1 / length(1, length(along, crossSlope[node])));
  const sag = slopeOf(gradient, plan.segmentM).map(
    (bend, node) => (bend - plan.curvature[node] * crossSlope[node]) * tiltCosine[node],
  );
  return { heightM, crossSlope, gradient, twist: slopeOf(crossSlope, plan.segmentM), tiltCosine, sag, bridges };
}

function blurred(loop: readonly number[]): Float64Array {
  // A lap may be shorter than the blur: it is built before it is refused.
  const reach = Math.min(BLUR_NODES, loop.length - 1);
  return Float64Array.from(movingMean(movingMean(movingMean(loop, reach), reach), reach));
}

function slopeOf(values: Float64Array, segmentM: number): Float64Array {
  const loop = [...values];
  return values.map((_, node) => (around(loop, node + 1) - around(loop, node - 1)) / (2 * segmentM));
}

/** Changes `levels` until the roads at each crossing are far enough apart, if they can be. */
function makeBridges(plan: Track, levels: Levels): Bridge[] {
  const { heightM } = levels;
  const givenM = heightM.slice();
  const bridges = plan.crossings.map((crossing) => bridgeAt(crossing, heightM));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    for (const bridge of bridges) {
      const shortM = BRIDGE_GAP_M - gapAt(plan, levels, bridge);
      if (shortM <= 0) continue;
      const [up, down] = [bridge.over, bridge.under].map((centre) => humpAt(plan, bridge, centre));
      heightM.set(heightM.map((metres, node) => metres + ((up[node] - down[node]) * (shortM + OVERSHOOT_M)) / 2));
    }
  }
  const movedM = (node: number) => Math.abs(heightM[node] - givenM[node]);
  return bridges.map((bridge) => ({
    ...bridge,
    gapM: gapAt(plan, levels, bridge),
    movedM: Math.max(movedM(bridge.over), movedM(bridge.under)),
  }));
}

type Overpass = Pick<Bridge, 'over' | 'under' | 'reach'>;

function bridgeAt({ first, second, reach }: Crossing, heightM: Float64Array): Overpass {
  return heightM[first] > heightM[second]
    ? { over: first, under: second, reach }
    : { over: second, under: first, reach };
}

/** One for the nodes of the crossing round `centre`, falling to nothing before the other road's. */
function humpAt(plan: Track, { over, under, reach }: Overpass, centre: number): Float64Array {
  const rampNodes = Math.min(RAMP_M / plan.segmentM, Math.abs(segmentsAhead(plan, over, under)) - 2 * reach);
  return blurred(
    Array.from(plan.x, (_, node) => clamp(1 - (Math.abs(segmentsAhead(plan, centre, node)) - reach) / rampNodes, 0, 1)),
  );
}

/** The least height of the upper road above the lower, wherever both lie between their walls. */
function gapAt(plan: Track, { heightM, crossSlope }: Levels, { over, under, reach }: Overpass): number {
  const surfaceM = (distanceM: number, offsetM: number) =>
    valueAt(plan, heightM, distanceM) + valueAt(plan, crossSlope, distanceM) * offsetM;
  const below = createPlace();
  let gapM = heightM[over] - heightM[under];
  for (let node = over - reach; node <= over + reach; node++) {
    const distanceM = node * plan.segmentM;
    for (const offsetM of [valueAt(plan, plan.leftWallM, distanceM), 0, -valueAt(plan, plan.rightWallM, distanceM)]) {
      const { x, y } = spotAt(plan, distanceM, offsetM);
      locate(plan, x, y, under, below);
      const wallM = (below.offsetM > 0 ? plan.leftWallM : plan.rightWallM)[below.segment];
      if (Math.abs(below.offsetM) > wallM || Math.abs(segmentsAhead(plan, under, below.segment)) > reach) continue;
      gapM = Math.min(gapM, surfaceM(distanceM, offsetM) - surfaceM(below.distanceM, below.offsetM));
    }
  }
  return gapM;
}
