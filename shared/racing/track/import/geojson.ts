// Reads a centre line in longitude and latitude, and lays it flat in metres: x to the east and y to the north.
import { wrapAround } from '../../../math/scalar.ts';
import { cos, sin } from '../../../math/trig.ts';
import { TrackError } from '../check.ts';
import { DEFAULT_WIDTH_M, type Outline } from '../outline.ts';

/** WGS 84, the ellipsoid that GeoJSON is defined on. */
const EQUATOR_RADIUS_M = 6_378_137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
const RAD_PER_DEGREE = Math.PI / 180;

/** A collection holds features, a feature a geometry, and that may be a collection of geometries. */
const MAX_DEPTH = 4;

type Json = Record<string, unknown>;

interface Line {
  positions: unknown[];
  properties: Json;
}

const where = (index: number): string => `point ${index + 1}`;
const listed = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function readGeoJson(text: string): Outline {
  const lines = linesIn(parse(text), {}, 0);
  if (lines.length === 0) throw new TrackError('it holds no LineString or Polygon to take as the centre line');
  if (lines.length > 1) {
    throw new TrackError(
      `it is ambiguous: it holds ${lines.length} lines. Keep the centre line alone, as one LineString`,
    );
  }
  const [{ positions, properties }] = lines;
  const degrees = positions.map(checkPosition);
  const [originLongitude, originLatitude] = degrees[0] ?? [0, 0];
  const sine = sin(originLatitude * RAD_PER_DEGREE);
  const flattening = 1 - ECCENTRICITY_SQUARED * sine * sine;
  const acrossM = (EQUATOR_RADIUS_M * RAD_PER_DEGREE) / Math.sqrt(flattening);
  const northM = (acrossM * (1 - ECCENTRICITY_SQUARED)) / flattening;
  const sideM = widthM(properties) / 2;
  const title = property(properties, 'name') ?? property(properties, 'title');
  return {
    title: typeof title === 'string' ? title : undefined,
    points: degrees.map(([longitude, latitude]) => [
      wrapAround(longitude - originLongitude, 360) * acrossM * cos(latitude * RAD_PER_DEGREE),
      (latitude - originLatitude) * northM,
      sideM,
      sideM,
    ]),
    where,
  };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new TrackError(`it is not valid JSON: ${(error as Error).message.replace(/[\p{Cc}\s]+/gu, ' ')}`);
  }
}

/** Markers, such as the start line or the corners' names, are passed over. */
function linesIn(value: unknown, properties: Json, depth: number): Line[] {
  if (depth > MAX_DEPTH) return [];
  const object: Json = Object(value);
  const asLine = (positions: unknown): Line => ({ positions: listed(positions), properties });
  switch (object.type) {
    case 'FeatureCollection':
      return listed(object.features).flatMap((feature) => linesIn(feature, properties, depth + 1));
    case 'Feature':
      return linesIn(object.geometry, Object(object.properties), depth + 1);
    case 'GeometryCollection':
      return listed(object.geometries).flatMap((geometry) => linesIn(geometry, properties, depth + 1));
    case 'LineString':
      return [asLine(object.coordinates)];
    case 'MultiLineString':
    case 'Polygon':
      return listed(object.coordinates).map(asLine);
    case 'MultiPolygon':
      return listed(object.coordinates).flatMap(listed).map(asLine);
    default:
      return [];
  }
}

function checkPosition(position: unknown, index: number): [longitude: number, latitude: number] {
  const [longitude, latitude] = listed(position);
  if (typeof longitude !== 'number' || typeof latitude !== 'number') {
    throw new TrackError(`${where(index)}: a position must be two numbers, longitude and then latitude`);
  }
  if (Math.abs(longitude) > 180 || Math.abs(latitude) > 90) {
    throw new TrackError(
      `${where(index)}: ${longitude}, ${latitude} is not a longitude and then a latitude, in degrees`,
    );
  }
  return [longitude, latitude];
}

function property(properties: Json, name: string): unknown {
  return Object.entries(properties).find(([key]) => key.toLowerCase() === name)?.[1];
}

/** OpenStreetMap writes a width as text, such as "12" or "12 m". */
function widthM(properties: Json): number {
  const width = property(properties, 'width') ?? DEFAULT_WIDTH_M;
  if (typeof width === 'number') return width;
  if (typeof width === 'string' && /^\d{1,3}(\.\d+)? ?m?$/.test(width)) return Number.parseFloat(width);
  throw new TrackError('its "width" property must be a number of metres');
}
