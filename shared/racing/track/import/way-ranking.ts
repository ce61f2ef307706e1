// Ranks the loops in a map's ways, by their tags and length.
import { around } from '../centre-line.ts';
import { type Sample, sum } from './outline.ts';
import { type Edge, reversed, turnBetween, type Way, WayGraph } from './way-graph.ts';
import { directionOf, isPitLane, isRaceway, nameOf, relationsOf, STREET_WORTH, worthOf } from './way-tags.ts';

/** Costs, in metres of good road. A turn at a fork is costly, so that a pit lane with no name loses to the straight. */
const COST_M = { gap: 100, rightAngleAtFork: 200, leavingWay: 30, wrongWayPerM: 2 };
/** A loop that shares this much with a relation is the layout that the mappers meant, and counts this many times. */
const RELATION_SHARE = 0.95;
const RELATION_WEIGHT = 3;
/** A loop is not the circuit if a longer chain of as good a road fails to close: a kart track beside a broken lap. */
const LEAST_SHARE_OF_ROAD = 0.25;

export interface Loop {
  edges: Edge[];
  score: number;
  /** It takes a pit lane, a service road or a gap. */
  detours: boolean;
  inRelation: boolean;
  relationName?: string;
}

export const lengthOf = (edges: readonly Edge[]): number => sum(edges.map(({ lengthM }) => lengthM));

/**
 * The likeliest first, and none if the ways make no lap. Streets, and then hairpins at junctions, are allowed only if
 * there is no lap without them.
 */
export function rankedLoops(ways: readonly Way[]): { loops: Loop[]; complete: boolean; deadEnds: Sample[] } {
  // A way's own tags say more than those of a relation's line that runs over it.
  const isRelation = ({ tags }: Way) =>
    Number([tags['@id'], tags.id].some((id) => typeof id === 'string' && id.startsWith('relation/')));
  const graph = new WayGraph(ways.toSorted((a, b) => isRelation(a) - isRelation(b)));
  const { deadEnds } = graph;
  const hasRaceways = ways.some(({ tags }) => isRaceway(tags));
  for (const [avoidsStreets, sharpTurns] of [
    [hasRaceways, false],
    [false, false],
    [false, true],
  ]) {
    const ranking = new Ranking(graph, ways, avoidsStreets);
    const { loops: found, complete } = graph.loops((edge) => ranking.worthOf(edge), sharpTurns);
    const loops = found.map((edges) => ranking.rank(edges)).sort((a, b) => b.score - a.score);
    if (loops.length === 0 || loops[0].edges.some((edge) => ranking.worthOf(edge) === STREET_WORTH)) continue;
    const looped = new Set(found.flatMap((edges) => edges.map(({ road }) => road)));
    const loopedM = lengthOf(graph.edges.filter(({ road }) => looped.has(road)));
    const goodRoadM = lengthOf(graph.edges.filter((edge) => ranking.worthOf(edge) === 1));
    if (!complete || loopedM >= LEAST_SHARE_OF_ROAD * goodRoadM) return { loops, complete, deadEnds };
  }
  return { loops: [], complete: true, deadEnds };
}

class Ranking {
  readonly #ways = new Map<Way | undefined, { worth: number; direction: number; relations: string[] }>();
  readonly #relations = new Map<string, { name?: string; lengthM: number }>();

  constructor(graph: WayGraph, ways: readonly Way[], avoidsStreets: boolean) {
    for (const way of ways) {
      const relations = isPitLane(way.tags) ? [] : relationsOf(way.tags);
      for (const { id, tags } of relations) this.#relations.set(id, { name: nameOf(tags), lengthM: 0 });
      const ids = [...new Set(relations.map(({ id }) => id))];
      this.#ways.set(way, {
        worth: worthOf(way.tags, avoidsStreets),
        direction: directionOf(way.tags),
        relations: ids,
      });
    }
    for (const [id, relation] of this.#relations) relation.lengthM = this.#lengthIn(id, graph.edges);
  }

  worthOf({ way }: Edge): number {
    return this.#ways.get(way)?.worth ?? -1;
  }

  /** Turns the loop the way that its ways are driven, or else the way that most of them were drawn. */
  rank(found: Edge[]): Loop {
    const wrongWayM = (edges: Edge[]) =>
      lengthOf(edges.filter(({ way, forward }) => this.#ways.get(way)?.direction === (forward ? -1 : 1)));
    const drawnM = (edges: Edge[]) => lengthOf(edges.filter(({ way, forward }) => way && forward));
    const back = found.map(reversed).reverse();
    const edges = (wrongWayM(back) - wrongWayM(found) || drawnM(found) - drawnM(back)) < 0 ? back : found;
    const scores = edges.map((edge, index) => {
      const next = around(edges, index + 1);
      const roadM = edge.lengthM * this.worthOf(edge) - (edge.way ? 0 : COST_M.gap);
      if (edge.to.exits.length < 3) return roadM;
      const leaves = next.way !== edge.way && edge.to.exits.filter(({ way }) => way === edge.way).length > 1;
      const turn = Math.sqrt(Math.max(1 - turnBetween(edge, next), 0));
      return roadM - COST_M.rightAngleAtFork * turn - (leaves ? COST_M.leavingWay : 0);
    });
    const lengthM = lengthOf(edges);
    const relation = [...this.#relations].find(
      ([id, whole]) => this.#lengthIn(id, edges) >= RELATION_SHARE * Math.max(lengthM, whole.lengthM * 0.9),
    )?.[1];
    const score = sum(scores) - COST_M.wrongWayPerM * wrongWayM(edges);
    return {
      edges,
      score: relation && score > 0 ? score * RELATION_WEIGHT : score,
      detours: wrongWayM(edges) > 0 || edges.some((edge) => this.worthOf(edge) < 0),
      inRelation: relation !== undefined,
      relationName: relation?.name,
    };
  }

  #lengthIn(relation: string, edges: readonly Edge[]): number {
    return lengthOf(edges.filter(({ way }) => this.#ways.get(way)?.relations.includes(relation)));
  }
}
