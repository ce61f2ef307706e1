// A map's ways as a graph of junctions, and the loops that a car could drive in it.
import { TrackError } from '../check.ts';
import { distanceM, lineLengthM, maxBy, type Point, type Sample, turnCosine } from './outline.ts';
import type { Tags } from './way-tags.ts';

export interface Way {
  samples: readonly Sample[];
  tags: Tags;
}

/** The road from one junction to the next, in one direction. */
export interface Edge {
  /** None for a gap between two ways that were meant to meet. */
  way?: Way;
  samples: readonly Sample[];
  lengthM: number;
  from: Junction;
  to: Junction;
  /** It runs as its way was drawn. */
  forward: boolean;
  /** The same for both directions. */
  road: number;
}

interface Junction {
  sample: Sample;
  exits: Edge[];
}

/** A dead end is joined to another dead end, or to the side of a way, that is this near. */
const GAP_M = { toEnd: 40, toSide: 4 };
/** At a junction a car turns by less than this (the cosine of 120°). A sharper turn is the wrong way out of a fork. */
const SHARPEST_TURN = -0.5;
/** These bound the work. The busiest circuits have a few hundred ways and a few hundred loops. */
const MAX_EDGES = 3000;
const MAX_POINTS = 50_000;
const MAX_SEARCH_STEPS = 300_000;
const MAX_LOOPS = 5000;

/** Ways meet where they have a point within the same few centimetres. */
const keyOf = ({ x, y }: Point): string => `${Math.round(x * 20)},${Math.round(y * 20)}`;

export class WayGraph {
  /** One for each road, in the direction that it was drawn. */
  readonly edges: Edge[] = [];
  readonly #junctions = new Map<string, Junction>();

  /** Where ways lie on each other, the first has the road. */
  constructor(ways: readonly Way[]) {
    const pieces = withoutRepeats(ways);
    const all = pieces.flatMap(({ samples }) => samples);
    if (pieces.length > MAX_EDGES || all.length > MAX_POINTS) throw tooMany();
    const uses = new Map<string, number>();
    for (const sample of all) uses.set(keyOf(sample), (uses.get(keyOf(sample)) ?? 0) + 1);
    const gaps = gapsBetween(pieces, (sample) => uses.get(keyOf(sample)) === 1);
    for (const sample of gaps.flat()) uses.set(keyOf(sample), 2);
    for (const { way, samples } of pieces) {
      let start = 0;
      for (let index = 1; index < samples.length; index++) {
        if (index < samples.length - 1 && uses.get(keyOf(samples[index])) === 1) continue;
        this.#add(samples.slice(start, index + 1), way);
        start = index;
      }
    }
    for (const gap of gaps) this.#add(gap, undefined);
    if (this.edges.length > MAX_EDGES) throw tooMany();
  }

  get deadEnds(): Sample[] {
    return [...this.#junctions.values()].filter(({ exits }) => exits.length === 1).map(({ sample }) => sample);
  }

  /** Each loop once, in either direction. The search tries the edges of highest `preference` first, and says if it had to stop. */
  loops(preference: (edge: Edge) => number, sharpTurns: boolean): { loops: Edge[][]; complete: boolean } {
    const loops: Edge[][] = [];
    const closedRoads = new Set<number>();
    const passes = new Map<Junction, number>();
    const path: Edge[] = [];
    let stepsLeft = 0;
    let complete = true;
    const canFollow = (edge: Edge, next: Edge) => Boolean(edge.way ?? next.way) && (sharpTurns || isGentle(edge, next));
    const follow = (edge: Edge): void => {
      // Only a crossroads may be passed twice, as in a figure of eight.
      if ((passes.get(edge.to) ?? 0) >= (edge.to.exits.length > 3 ? 2 : 1)) return;
      if (stepsLeft-- <= 0 || loops.length >= MAX_LOOPS) {
        complete = false;
        return;
      }
      path.push(edge);
      closedRoads.add(edge.road);
      passes.set(edge.to, (passes.get(edge.to) ?? 0) + 1);
      if (edge.to === path[0].from && canFollow(edge, path[0])) loops.push([...path]);
      for (const exit of edge.to.exits) if (!closedRoads.has(exit.road) && canFollow(edge, exit)) follow(exit);
      passes.set(edge.to, (passes.get(edge.to) ?? 0) - 1);
      closedRoads.delete(edge.road);
      path.pop();
    };
    for (const { exits } of this.#junctions.values()) exits.sort((a, b) => preference(b) - preference(a));
    let budget = MAX_SEARCH_STEPS;
    for (const first of this.edges.toSorted((a, b) => preference(b) * b.lengthM - preference(a) * a.lengthM)) {
      const allowed = Math.ceil(budget / 2);
      stepsLeft = allowed;
      follow(first);
      budget -= allowed - Math.max(stepsLeft, 0);
      closedRoads.add(first.road);
    }
    return { loops, complete };
  }

  #add(samples: readonly Sample[], way: Way | undefined): void {
    const [from, to] = [samples[0], samples[samples.length - 1]].map((sample) => {
      const junction = this.#junctions.get(keyOf(sample)) ?? { sample, exits: [] };
      this.#junctions.set(keyOf(sample), junction);
      return junction;
    });
    const edge = { way, samples, lengthM: lineLengthM(samples), from, to, forward: true, road: this.edges.length };
    this.edges.push(edge);
    from.exits.push(edge);
    to.exits.push(reversed(edge));
  }
}

export function reversed(edge: Edge): Edge {
  return { ...edge, samples: edge.samples.toReversed(), from: edge.to, to: edge.from, forward: !edge.forward };
}

export function turnBetween({ samples }: Edge, next: Edge): number {
  return turnCosine(samples[samples.length - 2], next.samples[0], next.samples[1]);
}

function isGentle(edge: Edge, next: Edge): boolean {
  // Ends that overlap a little leave a short gap that points backwards.
  const isSlip = ({ way, lengthM }: Edge) => !way && lengthM <= GAP_M.toSide;
  return isSlip(edge) || isSlip(next) || edge.to.exits.length === 2 || turnBetween(edge, next) > SHARPEST_TURN;
}

interface Piece {
  way: Way;
  samples: Sample[];
}

/** An export may hold a road twice: as a way, and as part of a relation's line. */
function withoutRepeats(ways: readonly Way[]): Piece[] {
  const seen = new Set<string>();
  return ways.flatMap((way) => {
    const pieces: Piece[] = [];
    let current: Piece | undefined;
    way.samples.slice(1).forEach((to, index) => {
      const from = way.samples[index];
      if (keyOf(from) === keyOf(to)) return;
      const step = [keyOf(from), keyOf(to)].sort().join(' ');
      if (seen.has(step)) current = undefined;
      else if (current) current.samples.push(to);
      else {
        current = { way, samples: [from, to] };
        pieces.push(current);
      }
      seen.add(step);
    });
    return pieces;
  });
}

function gapsBetween(pieces: readonly Piece[], isAlone: (sample: Sample) => boolean): [Sample, Sample][] {
  const ends = pieces.flatMap((piece) =>
    [piece.samples[0], piece.samples[piece.samples.length - 1]].filter(isAlone).map((sample) => ({ piece, sample })),
  );
  const gaps = new Map<string, [Sample, Sample]>();
  for (const { piece, sample } of ends) {
    const within = (reachM: number) => (other: Sample) => other !== sample && distanceM(sample, other) <= reachM;
    const mayClose = lineLengthM(piece.samples) > 4 * GAP_M.toEnd;
    const otherEnds = ends.filter((end) => end.piece !== piece || mayClose).map((end) => end.sample);
    const sides = pieces.flatMap((other) => (other === piece ? [] : other.samples.filter(within(GAP_M.toSide))));
    for (const near of [otherEnds.filter(within(GAP_M.toEnd)), sides].filter(({ length }) => length > 0)) {
      const nearest = maxBy(near, (other) => -distanceM(sample, other));
      gaps.set([keyOf(sample), keyOf(nearest)].sort().join(' '), [sample, nearest]);
    }
  }
  return [...gaps.values()];
}

function tooMany(): TrackError {
  return new TrackError(`it holds over ${MAX_EDGES} roads or ${MAX_POINTS} points. Export the circuit's ways alone`);
}
