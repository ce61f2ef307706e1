// The mean snapshot of eight racing cars at 30 Hz and a 100 ms round trip, against the same cars through a schema.
import { Encoder, schema, t } from '@colyseus/schema';
import { SERVER } from '../../shared/net/outgoing.ts';
import { Kind, kindOf } from '../../shared/protocol/header.ts';
import { createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { LIGHTS_MS, virtualRace } from '../support/virtual.ts';

const CARS = 8;
/**
 * Only the motion, at 16 bits a field: 3 cm of position on a track within 1 km of the origin. Ours is exact, and also
 * gives each car's inputs, nitro and flags, the acknowledgements, and events.
 */
const RANGES = { x: 1024, y: 1024, vx: 140, vy: 140, headingRad: Math.PI, yawRateRadS: 8, steerRad: 0.6 };
const FIELDS = Object.keys(RANGES);

const quantized = (field) => t.quantized({ min: -RANGES[field], max: RANGES[field], bits: 16 });
const Car = schema(Object.fromEntries(FIELDS.map((field) => [field, quantized(field)])), 'Car');
const State = schema({ cars: t.array(Car) }, 'State');

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function measureSnapshotBytes() {
  const state = new State();
  for (let slot = 0; slot < CARS; slot++) state.cars.push(new Car());
  const encoder = new Encoder(state);
  const [ours, baseline] = [[], []];
  const pose = createPose();
  const isRacing = () =>
    race.time.nowMs > LIGHTS_MS && race.server.board.scores.every(({ status }) => status === 'racing');
  const onTick = (tick, cars) => {
    if (tick % 2 !== 0) return;
    for (const [slot, car] of state.cars.entries()) {
      readPose(cars, slot, pose);
      for (const field of FIELDS) car[field] = pose[field];
    }
    const patch = encoder.encode();
    encoder.discardChanges();
    if (isRacing()) baseline.push(patch.length);
  };
  const race = virtualRace({ players: CARS, laps: 3, server: { onTick } });
  race.onSend = (from, { bytes }) =>
    from === SERVER && kindOf(bytes) === Kind.snapshot && isRacing() && ours.push(bytes.length);
  race.finish();
  return { ours: mean(ours), baseline: mean(baseline) };
}

if (import.meta.main) console.log(measureSnapshotBytes());
