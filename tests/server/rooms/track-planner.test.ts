import { TrackPlanner } from '../../../server/rooms/track-planner.ts';
import { hasRacingLine, racingLine } from '../../../shared/racing/bots/racing-line.ts';
import { buildTrack, builtTrack } from '../../../shared/racing/track/build.ts';
import { FLYOVER } from '../../support/driving.ts';
import { keptLog } from '../../support/kept-log.ts';

/** Nothing is cached for a copy, as for a track that was added a moment ago. */
const newTrack = () => ({ ...FLYOVER.source });
/** A worker's arrays are of another realm than the test's. */
const bitsOf = (value) => JSON.stringify(value, (_, part) => (ArrayBuffer.isView(part) ? [...part] : part));

function openPlanner() {
  const { log, lines } = keptLog();
  const { promise: ready, resolve } = Promise.withResolvers();
  return { planner: new TrackPlanner(log, resolve), ready, lines };
}

test("a new track's geometry and racing line come from another thread, bit for bit", async () => {
  const { planner, ready, lines } = openPlanner();
  const source = newTrack();
  expect([planner.prepare(source, true), planner.prepare(source, false), builtTrack(source)]).toEqual([
    false,
    false,
    undefined,
  ]);
  await ready;
  const [planned, expected] = [builtTrack(source), buildTrack(newTrack())];
  expect([planner.prepare(source, true), hasRacingLine(planned), lines]).toEqual([true, true, []]);
  expect(bitsOf([planned, racingLine(planned)])).toBe(bitsOf([expected, racingLine(expected)]));
});

test('a race without bots does not wait for a racing line', () => {
  const source = newTrack();
  buildTrack(source);
  expect(openPlanner().planner.prepare(source, false)).toBe(true);
});

test('a worker that fails is logged, and holds no start back', async () => {
  const { planner, ready, lines } = openPlanner();
  const broken = { ...newTrack(), points: null };
  planner.prepare(broken, true);
  await ready;
  expect([planner.prepare(broken, true), lines]).toMatchObject([true, [{ level: 'error', track: broken.name }]]);
});
