// Reads GPX and KML.

import { DOMParser, type Element, ParseError } from '@xmldom/xmldom';
import { formatCount } from '../../../text/format-count.ts';
import { TrackError } from '../check.ts';
import { checkPosition, type Position } from './degrees.ts';
import { layoutsOfMap, type MapFile, type MapLine } from './map-lines.ts';
import type { Reading } from './outline.ts';
import type { Tags } from './way-tags.ts';
import { quoted } from './wording.ts';

/** A document takes some fifty times its size in memory. */
const MAX_XML_LENGTH = 10_000_000;
/** Exporters often use these prefixes and forget to declare them. */
const USUAL_PREFIXES = { gx: 'gx', gpxtpx: 'gpxtpx', gpxx: 'gpxx', xsi: 'xsi' };

export function readXml(text: string): Reading {
  if (text.length > MAX_XML_LENGTH)
    throw new TrackError(`it is over ${MAX_XML_LENGTH / 1e6} MB. Export fewer laps or points`);
  const root = parse(text);
  if (root.localName === 'gpx') return layoutsOfMap(readGpx(root));
  if (root.localName === 'kml') return layoutsOfMap(readKml(root));
  throw new TrackError(`it is neither GPX nor KML: its outermost element is ${quoted(root.tagName)}`);
}

function parse(text: string): Element {
  try {
    // Only a fatal error matters here. The rest, such as a bare & in a name, leave the positions whole.
    const parser = new DOMParser({ onError: () => {}, xmlns: USUAL_PREFIXES });
    const root = parser.parseFromString(text.replace(/^(\s*)<\?xml[^>]*>/, '$1'), 'text/xml').documentElement;
    if (root) return root;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const line = error.locator?.lineNumber;
    const cause = error.message.replace(/[\p{Cc}\s]+/gu, ' ').slice(0, 120);
    throw new TrackError(`${line ? `line ${line}: ` : ''}it is not valid XML, or is cut short: ${cause}`);
  }
  throw new TrackError('it is not valid XML');
}

function childrenOf(parent: Element): Element[] {
  return Array.from(parent.childNodes).filter((node): node is Element => node.nodeType === node.ELEMENT_NODE);
}

const children = (parent: Element, name: string) => childrenOf(parent).filter(({ localName }) => localName === name);
const textOf = (parent: Element, name: string) => children(parent, name)[0]?.textContent?.trim();

/** In the document's order. It does not look inside one that it has found. */
function descendants(root: Element, ...names: string[]): Element[] {
  const found: Element[] = [];
  const pending = childrenOf(root).reverse();
  for (let element = pending.pop(); element; element = pending.pop()) {
    if (names.includes(element.localName ?? '')) found.push(element);
    else for (const child of childrenOf(element).reverse()) pending.push(child);
  }
  return found;
}

function positionFrom([longitude, latitude, height]: readonly (string | null | undefined)[], at: string): Position {
  const read = (text: string | null | undefined) => (text?.trim() ? Number(text.replace(',', '.')) : NaN);
  const degrees = (text: string | null | undefined, what: string): number => {
    if (Number.isFinite(read(text))) return read(text);
    throw new TrackError(`${at}: the ${what} is ${text ? `${quoted(text)}, which is not a number` : 'missing'}`);
  };
  const heightM = Number.isFinite(read(height)) ? read(height) : undefined;
  return checkPosition({
    longitude: degrees(longitude, 'longitude'),
    latitude: degrees(latitude, 'latitude'),
    heightM,
    at,
  });
}

function readGpx(gpx: Element): MapFile {
  let count = 0;
  const position = (point: Element) =>
    positionFrom([point.getAttribute('lon'), point.getAttribute('lat'), textOf(point, 'ele')], `point ${++count}`);
  const line = (named: Element, points: Element[]): MapLine[] => {
    const origin = points.some((point) => textOf(point, 'time')) ? 'timed' : 'gps';
    return points.length > 0
      ? [{ positions: points.map(position), tags: { name: textOf(named, 'name') }, origin }]
      : [];
  };
  const tracks = children(gpx, 'trk').flatMap((track) =>
    [track, ...children(track, 'trkseg')].flatMap((segment) => line(track, children(segment, 'trkpt'))),
  );
  const routes = children(gpx, 'rte');
  const lines = tracks.length > 0 ? tracks : routes.flatMap((route) => line(route, children(route, 'rtept')));
  const unused = tracks.length > 0 ? routes.length : 0;
  return {
    lines,
    markers: children(gpx, 'wpt').map((point) => ({
      position: position(point),
      tags: { name: textOf(point, 'name') },
    })),
    notes: unused > 0 ? [`Took the recorded track, and left out ${formatCount(unused, 'planned route')}.`] : [],
  };
}

function readKml(kml: Element): MapFile {
  const file: MapFile = { lines: [], markers: [], notes: [] };
  let count = 0;
  for (const placemark of descendants(kml, 'Placemark')) {
    const tags: Tags = { ...Object.fromEntries(extendedData(placemark)), name: textOf(placemark, 'name') };
    for (const shape of descendants(placemark, 'Point', 'LineString', 'LinearRing', 'Track')) {
      const isTrack = shape.localName === 'Track';
      const tuples = isTrack
        ? children(shape, 'coord').map(({ textContent }) => (textContent ?? '').trim().split(/[\s,]+/))
        : tuplesIn(textOf(shape, 'coordinates') ?? '');
      // In a track, an empty coordinate stands for a moment with no fix.
      const filled = tuples.map((tuple) => (tuple[0] === '' && isTrack ? ['0', '0'] : tuple));
      const positions = filled.map((tuple) => positionFrom(tuple, `point ${++count}`));
      if (shape.localName !== 'Point') file.lines.push({ positions, tags, origin: isTrack ? 'timed' : 'gps' });
      else if (positions[0]) file.markers.push({ position: positions[0], tags });
    }
  }
  return file;
}

function extendedData(placemark: Element): [name: string, value: string][] {
  return descendants(placemark, 'Data', 'SimpleData').map((data) => [
    data.getAttribute('name') ?? '',
    textOf(data, 'value') ?? data.textContent ?? '',
  ]);
}

/** Spaces separate the positions and commas their figures, though many files put a space after a comma too. */
function tuplesIn(coordinates: string): string[][] {
  const compact = coordinates.replace(/\s+/g, ' ').replace(/ ?, ?/g, ',');
  const tuples = compact.split(' ').flatMap((tuple) => (tuple ? [tuple.split(',')] : []));
  const long = tuples.find(({ length }) => length > 3);
  if (!long) return tuples;
  throw new TrackError(
    `${quoted(long.join())} is not a position: KML wants longitude,latitude,height and then a space`,
  );
}
