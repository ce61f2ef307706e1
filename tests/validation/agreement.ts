// How far a simulated figure may lie from the measured one: a share of it, or a floor for a figure that is near zero.
import { figureOf } from '../../shared/lab/comparison/report.ts';

const DELAY = { share: 0.1, floor: 2 };
const DISTANCE = { share: 0.25, floor: 0.005 };
const BYTES = { share: 0.1, floor: 200 };
/** A 99th percentile of a few races rests on a handful of losses. */
const DELAY_TAIL = { share: 0.25, floor: 2 };
const DISTANCE_TAIL = { share: 0.5, floor: 0.03 };

const ALLOWED = {
  rttMs: DELAY,
  'inputToOwnScreenMs.p50': DELAY,
  'inputToRemoteScreenMs.p50': DELAY,
  'ownCarAgeMs.p50': DELAY,
  'opponentErrorM.p50': DISTANCE,
  'correctionM.p50': DISTANCE,
  downBytesPerS: BYTES,
  upBytesPerS: BYTES,
  serverBytesPerS: BYTES,
  'inputToRemoteScreenMs.p99': DELAY_TAIL,
  'opponentErrorM.p99': DISTANCE_TAIL,
  'correctionM.p99': DISTANCE_TAIL,
  frozenFramePct: { share: 0.5, floor: 0.1 },
};

/** A figure that only one side has counts as a disagreement. */
export function compareRows(simulated, measured) {
  return Object.entries(ALLOWED).flatMap(([figure, { share, floor }]) => {
    const values = [simulated, measured].map((row) => figureOf(row, figure));
    if (values.every((value) => value === null)) return [];
    const allowed = Math.max(share * Math.abs(values[1]), floor);
    return [{ figure, values, allowed, agrees: !values.includes(null) && Math.abs(values[0] - values[1]) <= allowed }];
  });
}
