// Reads GeoJSON: one centre line, or the many ways of an OpenStreetMap export.
import { TrackError } from '../check.ts';
import { checkPosition, type Position } from './degrees.ts';
import { layoutsOfMap, type MapFile } from './map-lines.ts';
import type { Reading } from './outline.ts';
import type { Tags } from './way-tags.ts';

/** A collection holds features, a feature a geometry, and that may be a collection of geometries. */
const MAX_DEPTH = 4;

interface Shape {
  kind: 'line' | 'marker';
  coordinates: unknown[];
  tags: Tags;
}

const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export function readGeoJson(json: unknown): Reading {
  if (Array.isArray(Object(json).elements)) {
    throw new TrackError("it is Overpass's own JSON. In Overpass Turbo, choose Export and then GeoJSON");
  }
  const shapes = shapesIn(json, {}, 0);
  const lines = shapes.filter(({ kind }) => kind === 'line');
  const file: MapFile = {
    lines: lines.map(({ coordinates, tags }, line) => ({
      positions: coordinates.map((value, index) =>
        positionFrom(value, `point ${index + 1}${lines.length > 1 ? ` of way ${line + 1}` : ''}`),
      ),
      tags,
      origin: 'drawn',
    })),
    markers: shapes
      .filter(({ kind, coordinates: [x, y] }) => kind === 'marker' && isInDegrees(x, y))
      .map(({ coordinates, tags }, index) => ({ position: positionFrom(coordinates, `point ${index + 1}`), tags })),
    notes: [],
  };
  return layoutsOfMap(file);
}

function shapesIn(value: unknown, tags: Tags, depth: number): Shape[] {
  if (depth > MAX_DEPTH) return [];
  const object: Record<string, unknown> = Object(value);
  const asLine = (coordinates: unknown): Shape => ({ kind: 'line', coordinates: asList(coordinates), tags });
  switch (object.type) {
    case 'FeatureCollection':
      return asList(object.features).flatMap((feature) => shapesIn(feature, tags, depth + 1));
    case 'Feature': {
      // Some converters keep OpenStreetMap's tags in a property of their own.
      const properties: Tags = Object(object.properties);
      return shapesIn(object.geometry, { ...properties, ...(isRecord(properties.tags) && properties.tags) }, depth + 1);
    }
    case 'GeometryCollection':
      return asList(object.geometries).flatMap((geometry) => shapesIn(geometry, tags, depth + 1));
    case 'Point':
      return [{ kind: 'marker', coordinates: asList(object.coordinates), tags }];
    case 'LineString':
      return [asLine(object.coordinates)];
    case 'MultiLineString':
    case 'Polygon':
      return asList(object.coordinates).map(asLine);
    case 'MultiPolygon':
      return asList(object.coordinates).flatMap(asList).map(asLine);
    default:
      return [];
  }
}

const isRecord = (value: unknown): value is Tags => typeof value === 'object' && value !== null;

/** A marker that is broken is passed over, since the circuit does not depend on it. */
function isInDegrees(longitude: unknown, latitude: unknown): boolean {
  if (typeof longitude !== 'number' || typeof latitude !== 'number') return false;
  return Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90;
}

function positionFrom(value: unknown, at: string): Position {
  const [longitude, latitude, height] = asList(value);
  if (typeof longitude !== 'number' || typeof latitude !== 'number') {
    throw new TrackError(`${at}: a position must be two numbers, longitude and then latitude`);
  }
  return checkPosition({ longitude, latitude, heightM: Number.isFinite(height) ? Number(height) : undefined, at });
}
