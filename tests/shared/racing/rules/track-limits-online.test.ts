// Track limits through the real netcode, in virtual time.

import { BotDriver } from '../../../../shared/racing/bots/driver.ts';
import { createVirtualRace } from '../../../../shared/racing/lab/virtual-race.ts';
import { buildTrack } from '../../../../shared/racing/track/build.ts';
import { CHICANE, withLimits, withRunOffAsRoad } from '../../../support/cutting.ts';
import { raceOptions } from '../../../support/virtual.ts';

test.each(['server', 'p2p-predicted'])('under %s, every screen shows the same cut and the same result', (arm) => {
  const cutter = new BotDriver(withRunOffAsRoad(buildTrack(CHICANE.source), CHICANE.stretch), { seed: 1, skill: 1 });
  const drivers = [(_atMs, cars, slot) => cutter.drive(cars, slot)];
  const options = raceOptions({ arm, track: CHICANE.source, drivers, link: { rttMs: 100, lossPct: 2 } });
  const race = createVirtualRace({ ...options, setup: withLimits(options.setup) });
  while (!race.ended) race.time.runUntil(race.time.nowMs + 1000);
  const [first, second] = race.screens.map(({ client }) => client.board.results().sort((a, b) => a.slot - b.slot));
  expect(second).toEqual(first);
  expect(first).toMatchObject([
    { status: 'finished', invalidLaps: [0], bestLapMs: null },
    { status: 'finished', invalidLaps: [], cutPenaltyMs: 0 },
  ]);
  expect(first[0].cutPenaltyMs).toBeGreaterThanOrEqual(2000);
});
