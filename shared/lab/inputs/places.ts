import { TAU } from '../../math/scalar.ts';
import { atan2, cos } from '../../math/trig.ts';

/** In degrees, north and east. */
export type Coordinates = readonly [latitude: number, longitude: number];

export interface Place {
  name: string;
  at: Coordinates;
}

/** Large cities, and the places that cloud regions are named after. */
const COORDINATES: Record<string, Coordinates> = {
  Amsterdam: [52.37, 4.9],
  Athens: [37.98, 23.73],
  Atlanta: [33.75, -84.39],
  Auckland: [-36.85, 174.76],
  Bangalore: [12.97, 77.59],
  Bangkok: [13.76, 100.5],
  Beijing: [39.9, 116.41],
  Berlin: [52.52, 13.4],
  Bogotá: [4.71, -74.07],
  'Buenos Aires': [-34.6, -58.38],
  Cairo: [30.04, 31.24],
  'Cape Town': [-33.92, 18.42],
  Chicago: [41.88, -87.63],
  Dallas: [32.78, -96.8],
  Delhi: [28.61, 77.21],
  Denver: [39.74, -104.99],
  Dubai: [25.2, 55.27],
  Dublin: [53.35, -6.26],
  Frankfurt: [50.11, 8.68],
  Helsinki: [60.17, 24.94],
  'Hong Kong': [22.32, 114.17],
  Istanbul: [41.01, 28.98],
  Jakarta: [-6.21, 106.85],
  Johannesburg: [-26.2, 28.05],
  Kyiv: [50.45, 30.52],
  Lagos: [6.52, 3.38],
  Lima: [-12.05, -77.04],
  Lisbon: [38.72, -9.14],
  London: [51.51, -0.13],
  'Los Angeles': [34.05, -118.24],
  Madrid: [40.42, -3.7],
  Manila: [14.6, 120.98],
  Melbourne: [-37.81, 144.96],
  'Mexico City': [19.43, -99.13],
  Miami: [25.76, -80.19],
  Milan: [45.46, 9.19],
  Montreal: [45.5, -73.57],
  Moscow: [55.76, 37.62],
  Mumbai: [19.08, 72.88],
  Nairobi: [-1.29, 36.82],
  'New York': [40.71, -74.01],
  Ohio: [39.96, -83],
  Oregon: [45.84, -119.7],
  Osaka: [34.69, 135.5],
  Oslo: [59.91, 10.75],
  Paris: [48.86, 2.35],
  Perth: [-31.95, 115.86],
  Pune: [18.52, 73.86],
  Rome: [41.9, 12.5],
  'San Francisco': [37.77, -122.42],
  Santiago: [-33.45, -70.67],
  'São Paulo': [-23.55, -46.63],
  Seattle: [47.61, -122.33],
  Seoul: [37.57, 126.98],
  Shanghai: [31.23, 121.47],
  Singapore: [1.35, 103.82],
  Stockholm: [59.33, 18.07],
  Sydney: [-33.87, 151.21],
  Taipei: [25.03, 121.57],
  'Tel Aviv': [32.09, 34.78],
  Tokyo: [35.68, 139.69],
  Toronto: [43.65, -79.38],
  Vancouver: [49.28, -123.12],
  Vienna: [48.21, 16.37],
  Virginia: [39.04, -77.49],
  Warsaw: [52.23, 21.01],
  Zürich: [47.38, 8.54],
};

export const CITIES: readonly Place[] = Object.entries(COORDINATES).map(([name, at]) => ({ name, at }));

const EARTH_RADIUS_KM = 6371;
/** A straight line fitted to round trips between cloud regions. */
const BASE_RTT_MS = 7;
const RTT_MS_PER_KM = 0.0154;

/** To be shown wherever a delay comes from a distance. */
export const DISTANCE_NOTE =
  'Delays between places are estimated from distance. Against measurements between cloud regions, the estimate is 9% out at the median and 26% at the 90th percentile; Europe to Japan is much slower than it says.';

const lettersOf = (name: string) => name.normalize('NFKD').replace(/\P{L}/gu, '').toLowerCase();

/** Case, accents and spaces make no difference. */
export function findCity(name: string): Place | undefined {
  return CITIES.find((city) => lettersOf(city.name) === lettersOf(name));
}

/** Along the great circle. */
export function distanceKm(from: Coordinates, to: Coordinates): number {
  const [fromLat, fromLon, toLat, toLon] = [...from, ...to].map((degrees) => (degrees * TAU) / 360);
  const haversine = (angleRad: number) => (1 - cos(angleRad)) / 2;
  const h = Math.min(haversine(toLat - fromLat) + cos(fromLat) * cos(toLat) * haversine(toLon - fromLon), 1);
  return 2 * EARTH_RADIUS_KM * atan2(Math.sqrt(Math.max(h, 0)), Math.sqrt(1 - h));
}

/** There and back, without either end's access link. */
export function estimatedRttMs(from: Coordinates, to: Coordinates): number {
  return BASE_RTT_MS + RTT_MS_PER_KM * distanceKm(from, to);
}

/** The built-in place from which the farthest of `places` is nearest. */
export function mostCentralCity(places: readonly Place[]): Place {
  const farthestKm = (city: Place) => Math.max(...places.map(({ at }) => distanceKm(city.at, at)));
  return CITIES.reduce((best, city) => (farthestKm(city) < farthestKm(best) ? city : best));
}
