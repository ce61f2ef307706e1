import { BotDriver } from '../../../../shared/racing/bots/driver.ts';
import { GhostPlayer } from '../../../../shared/racing/replay/ghost.ts';
import { RecordedRace } from '../../../../shared/racing/replay/recorded-race.ts';
import { ghostsOfReplay } from '../../../../shared/racing/replay/replay-ghosts.ts';
import { ReplayPlayer } from '../../../../shared/racing/replay/replay-player.ts';
import { createPose } from '../../../../shared/racing/sim/pose.ts';
import { medalsAt, runRace } from '../../../support/cutting.ts';
import { SPRINT } from '../../../support/driving.ts';
import { apartM, setupOf } from '../../../support/virtual.ts';

describe.each([1, 3])('in a race of %d laps', (laps) => {
  const setup = setupOf({ players: 1, bots: 1, laps });
  const drivers = [0.7, 1].map((skill) => new BotDriver(SPRINT, { seed: 1, skill }));
  const race = runRace(setup, drivers, new RecordedRace(setup));
  const { bestLapMs, lapsMs, lapStartsMs, splitsMs } = race.board.scores[0];
  const lap = lapsMs.indexOf(bestLapMs);

  test.each([
    ['as recorded', () => race.ghosts],
    ['as taken from the replay', () => ghostsOfReplay(race.replay())],
  ])("a player's ghost %s drives their best lap, and passes each gate at its split", (_, ghostsOf) => {
    const ghosts = ghostsOf();
    expect([[...ghosts.keys()], ghosts.get(0).lapMs]).toEqual([[0], bestLapMs]);
    const ghost = new GhostPlayer(SPRINT, JSON.parse(JSON.stringify(ghosts.get(0))));
    const replay = new ReplayPlayer(race.replay());
    for (let timeMs = 0; timeMs < bestLapMs - 100; timeMs += 333) {
      const [car] = replay.frame(lapStartsMs[lap] + timeMs).cars;
      expect(apartM(ghost.poseAt(timeMs, createPose()), car)).toBeLessThan(0.15);
    }
    for (const sector of [1, 2]) {
      const splitMs = splitsMs[3 * lap + sector - 1] - lapStartsMs[lap];
      expect(Math.abs(ghost.timeAtMs((sector * SPRINT.lengthM) / 3) - splitMs)).toBeLessThan(10);
    }
    expect(ghost.poseAt(bestLapMs + 1, createPose())).toBeNull();
  });
});

test('the medals are the same each time, and well apart', () => {
  const medals = medalsAt(SPRINT);
  const [gold, silver, bronze] = medals.map(({ ghost }) => ghost.lapMs);
  expect(medals.map(({ metal }) => metal)).toEqual(['gold', 'silver', 'bronze']);
  expect(silver / gold).toBeGreaterThan(1.03);
  expect(bronze / silver).toBeGreaterThan(1.03);
  expect(medalsAt(SPRINT)).toEqual(medals);
});
