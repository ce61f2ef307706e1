// Lays longitude and latitude flat in metres: x to the east and y to the north.
import { wrapAround } from '../../../math/scalar.ts';
import { cos, sin } from '../../../math/trig.ts';
import { TrackError } from '../check.ts';
import type { Sample } from './outline.ts';

/** WGS 84, the ellipsoid that GPS and GeoJSON are defined on. */
const EQUATOR_RADIUS_M = 6_378_137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
export const RAD_PER_DEGREE = Math.PI / 180;

export interface Position extends Omit<Sample, 'x' | 'y'> {
  longitude: number;
  latitude: number;
}

export function checkPosition(position: Position): Position {
  const { longitude, latitude, at } = position;
  if (Math.abs(longitude) <= 180 && Math.abs(latitude) <= 90) return position;
  throw new TrackError(`${at}: ${longitude}, ${latitude} is not a longitude and then a latitude, in degrees`);
}

/** A receiver with no fix yet writes zeros. */
export function hasFix({ longitude, latitude }: Position): boolean {
  return longitude !== 0 || latitude !== 0;
}

export function projectionFrom(origin: Position | undefined): (position: Position) => Sample {
  const { longitude: originLongitude = 0, latitude: originLatitude = 0 } = origin ?? {};
  const sine = sin(originLatitude * RAD_PER_DEGREE);
  // Metres a degree, from the ellipsoid's radii of curvature: N = a / W across, and M = N (1 - e²) / W² northward.
  const wSquared = 1 - ECCENTRICITY_SQUARED * sine * sine;
  const acrossM = (EQUATOR_RADIUS_M * RAD_PER_DEGREE) / Math.sqrt(wSquared);
  const northM = (acrossM * (1 - ECCENTRICITY_SQUARED)) / wSquared;
  return ({ longitude, latitude, sidesM, heightM, at }) => ({
    x: wrapAround(longitude - originLongitude, 360) * acrossM * cos(latitude * RAD_PER_DEGREE),
    y: (latitude - originLatitude) * northM,
    sidesM,
    heightM,
    at,
  });
}
