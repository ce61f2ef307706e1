// Makes an outline of each of the likeliest loops in a map's ways, with notes on what it joins and leaves out.
import { formatCount } from '../../../text/format-count.ts';
import { MAX_SIDE_M, MIN_LAP_M, MIN_SIDE_M, TrackError } from '../check.ts';
import { distanceM, maxBy, median, type Outline, type Point, type Reading, type Sample } from './outline.ts';
import { withStartLine } from './start-line.ts';
import type { Edge, Way } from './way-graph.ts';
import { type Loop, lengthOf, rankedLoops } from './way-ranking.ts';
import { directionOf, isArea, isPitLane, nameOf, widthM } from './way-tags.ts';
import { listed, metres, quoted } from './wording.ts';

const MOST_LAYOUTS = 12;
/** Two loops with no road in common, whose scores are this close, leave real doubt. */
const TIE = 0.85;
type SourceWay = Way & Pick<Outline, 'origin'>;

export function layoutsOfWays(all: readonly SourceWay[], startMarker: Point | undefined): Reading {
  const roads = all.every(({ tags }) => isArea(tags)) ? all : all.filter(({ tags }) => !isArea(tags));
  const { loops, complete, deadEnds } = rankedLoops(roads);
  const [best] = loops;
  if (!best) throw notClosed(deadEnds, all.length);

  const others = loops
    .slice(1)
    .filter(({ detours, edges }) => (best.detours || !detours) && lengthOf(edges) >= MIN_LAP_M);
  const bestRoads = new Set(best.edges.map(({ road }) => road));
  const isApart = ({ edges }: Loop) => edges.every(({ road }) => !bestRoads.has(road));
  const outlines = [best, ...others].slice(0, MOST_LAYOUTS).map((loop) => {
    const outline = outlineOf(loop, all, startMarker);
    const notes = [...outline.notes];
    const unlisted = others.length + 1 - MOST_LAYOUTS;
    if (unlisted > 0) notes.push(`Its ways also make ${formatCount(unlisted, 'less likely layout')}, not listed.`);
    if (!complete)
      notes.push('Its ways make too many loops to try them all, so the likeliest of those tried come first.');
    return { ...outline, label: labelOf(loop, loop === best ? new Set() : bestRoads), notes };
  });
  if (!complete && !best.inRelation)
    return { outlines, doubt: 'its ways make too many loops to tell which is the circuit' };
  const isTied = best.score > 0 && others.some((loop) => isApart(loop) && loop.score >= TIE * best.score);
  return { outlines, doubt: isTied ? 'it is ambiguous which of its separate loops is the circuit' : undefined };
}

function outlineOf({ edges, relationName }: Loop, all: readonly SourceWay[], startMarker: Point | undefined): Outline {
  const used = new Set(edges.map(({ way }) => way));
  const [taken, unused] = [true, false].map((wanted) => all.filter((way) => used.has(way) === wanted));
  const notes = taken.length > 1 ? [`Joined ${taken.length} of the file's ${all.length} ways into a lap.`] : [];
  const gaps = edges.filter(({ way }) => !way).map(({ lengthM, samples }) => `${metres(lengthM)} at ${samples[0].at}`);
  if (gaps.length > 0) notes.push(`Closed ${formatCount(gaps.length, 'gap')} between ways: ${listed(gaps)}.`);
  const pitLanes = unused.filter(({ tags }) => isPitLane(tags));
  const describe = (way: SourceWay) => quotedName(way) ?? `way ${all.indexOf(way) + 1}`;
  if (pitLanes.length > 0) notes.push(`Left out the pit lane: ${listed(pitLanes.map(describe))}.`);
  const rest = unused.filter(({ tags }) => !isPitLane(tags));
  if (rest.length > 0) {
    notes.push(
      `Left out ${formatCount(rest.length, 'way')} that this lap does not take: ${listed(rest.map(describe))}.`,
    );
  }
  const detours = taken.filter(({ tags }) => isPitLane(tags));
  if (detours.length > 0) notes.push(`The lap takes ${listed(detours.map(describe))}, which looks like a pit lane.`);
  if (taken.length > 1 && taken.every(({ tags }) => directionOf(tags) === 0)) {
    notes.push('No way says which way it is driven, so the lap runs as most were drawn. --reverse turns it round.');
  }

  const widthOf = (way: Way | undefined) => {
    const roadM = way && widthM(way.tags);
    return roadM !== undefined && roadM >= 2 * MIN_SIDE_M && roadM <= 2 * MAX_SIDE_M ? roadM : undefined;
  };
  const widthsM = taken.flatMap((way) => widthOf(way) ?? []);
  if (widthsM.length > 0 && widthsM.length < taken.length) {
    notes.push(`Ways with no usable width are ${metres(median(widthsM))} wide, like the others.`);
  }
  const loop = edges.flatMap(({ way, samples }) => {
    const sideM = (widthOf(way) ?? median(widthsM)) / 2;
    return samples.slice(0, -1).map((sample): Sample => ({ ...sample, sidesM: sideM ? [sideM, sideM] : undefined }));
  });
  const ownStart = taken.length === 1 ? taken[0].samples[0] : undefined;
  const started = withStartLine(loop, { marker: startMarker, ownStart, pitLanes: pitLanes.map((way) => way.samples) });
  return {
    title: relationName ?? commonName(edges),
    samples: [...started.loop, started.loop[0]],
    origin: taken.length === 1 ? taken[0].origin : 'drawn',
    notes: [...notes, ...started.notes],
  };
}

function quotedName({ tags }: Way): string | undefined {
  const name = nameOf(tags);
  return name ? quoted(name) : undefined;
}

/** The name that most of the lap has, if there is one: corners have names of their own. */
function commonName(edges: readonly Edge[]): string | undefined {
  const names = edges.map(({ way }) => way && nameOf(way.tags));
  const lengthNamed = (name: string | undefined) => lengthOf(edges.filter((_, index) => names[index] === name));
  return [...new Set(names)].find((name) => name && 2 * lengthNamed(name) > lengthOf(edges));
}

function labelOf({ edges, relationName }: Loop, otherRoads: ReadonlySet<number>): string {
  if (relationName) return quoted(relationName);
  const own = edges.filter(({ road, way }) => way && !otherRoads.has(road));
  const { way, samples } = maxBy(own.length > 0 ? own : edges, ({ lengthM }) => lengthM);
  return `through ${(way && quotedName(way)) ?? samples[0].at}`;
}

function notClosed(deadEnds: readonly Sample[], ways: number): TrackError {
  const problem = `its ${formatCount(ways, 'line')} do not join into a lap`;
  if (deadEnds.length < 2) return new TrackError(problem);
  const ends = deadEnds.slice(0, 200);
  const pairs = ends.flatMap((end, index) => ends.slice(index + 1).map((other) => [end, other]));
  const [from, to] = maxBy(pairs, ([a, b]) => -distanceM(a, b));
  return new TrackError(
    `${problem}: the circuit is open. The nearest loose ends, ${from.at} and ${to.at}, are ` +
      `${metres(distanceM(from, to))} apart. Add the road that is missing, which may be tagged as a street`,
  );
}
