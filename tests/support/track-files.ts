// Track files as loggers and maps write them, made from a circuit whose true shape is known.
import { Random } from '../../shared/math/random.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { spotAt } from '../../shared/racing/track/place.ts';
import { writeTrackFile } from '../../shared/racing/track/track-file.ts';
import { OVAL, OVAL_CSV, OVAL_LINE } from './circuits.ts';

/** At 50° north, a degree is 71,696 m from west to east and 111,229 m from south to north. */
export const toDegrees = ({ x, y }) => [+(7 + x / 71_696).toFixed(7), +(50 + y / 111_229).toFixed(7)];

/** Fixes along `laps` laps, slower in the corners, with white noise. The road has one hill, 30 m high. */
export function drive(track, { laps = 1, hz = 10, noiseM = 0, seed = 1, fromM = 0, parkedS = 0 } = {}) {
  const random = new Random(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.between(0, 1))) * Math.cos(random.between(0, 2 * Math.PI));
  const fixes = [];
  for (let distanceM = fromM; distanceM < fromM + laps * track.lengthM; ) {
    const lapM = distanceM % track.lengthM;
    const { x, y } = spotAt(track, lapM, 0);
    const heightM = 215 - 15 * Math.cos((2 * Math.PI * lapM) / track.lengthM) + 2 * noiseM * normal();
    const timeS = fixes.length / hz;
    fixes.push({ x: x + noiseM * normal(), y: y + noiseM * normal(), heightM, timeS });
    const curvature = Math.abs(track.curvature[Math.floor(lapM / track.segmentM) % track.segments]);
    if (timeS >= parkedS) distanceM += Math.min(45, Math.sqrt(10 / curvature)) / hz;
  }
  return fixes;
}

export function gpx(...segments) {
  const point = (fix) => {
    const [lon, lat] = toDegrees(fix);
    const time = new Date(fix.timeS * 1000).toISOString();
    return `<trkpt lat="${lat}" lon="${lon}"><ele>${fix.heightM.toFixed(1)}</ele><time>${time}</time></trkpt>`;
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><name>Session 2</name>
${segments.map((fixes) => `<trkseg>\n${fixes.map(point).join('\n')}\n</trkseg>`).join('')}</trk></gpx>`;
}

export function lapTimerCsv(fixes) {
  const rows = fixes.map((fix) => {
    const [lon, lat] = toDegrees(fix);
    return [fix.timeS.toFixed(2), '', 0.1, -0.2, 0.3, lat, lon, (fix.heightM / 0.3048).toFixed(1), 120];
  });
  return `Session log
Track,"Somewhere, long"
Beacons,61.2,122.9,184.0
Start latitude,50.0,Start longitude,7.0

Time,Lap,Accel X,Accel Y,G Force Lat,GPS Latitude,GPS Longitude,Altitude,Speed
s,,G,G,G,deg,deg,ft,km/h
,,imu,imu,imu,gps,gps,gps,gps
0,,0,0,0,0,0,0,0
${rows.join('\n')}
`;
}

/** Each way is a list of `[x, y]` in metres, and its tags. */
export function osm(...ways) {
  const features = ways.map(([points, tags]) => {
    const coordinates = points.map(([x, y]) => toDegrees({ x, y }));
    const geometry =
      points.length > 1 ? { type: 'LineString', coordinates } : { type: 'Point', coordinates: coordinates[0] };
    return { type: 'Feature', properties: { highway: 'raceway', ...tags }, geometry };
  });
  return JSON.stringify({ type: 'FeatureCollection', features });
}

/** A small file for each reader, by its name. */
export function trackSamples() {
  const oval = { name: 'oval', title: 'Oval', points: OVAL };
  const fixes = drive(buildTrack(oval), { laps: 2.2, hz: 1, noiseM: 1 });
  const ways = [OVAL.slice(0, 31), [...OVAL.slice(30), OVAL[0]], [OVAL[8], [1100, 20], OVAL[22]]];
  return {
    'metres.csv': OVAL_CSV,
    'timer.csv': lapTimerCsv(fixes),
    'line.geojson': JSON.stringify(OVAL_LINE),
    'ways.geojson': osm(...ways.map((points) => [points, { oneway: 'yes', width: '12' }])),
    'session.gpx': gpx(fixes),
    'line.kml': `<kml><Placemark><LineString><coordinates>${OVAL_LINE.coordinates.join(' ')}</coordinates></LineString></Placemark></kml>`,
    'own.json': writeTrackFile({ ...oval, points: OVAL.map((point) => [...point, point[1] / 10, 4]) }),
  };
}
