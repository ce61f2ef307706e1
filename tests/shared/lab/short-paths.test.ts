import { impose, uniformScenario } from '../../../shared/lab/scenario.ts';
import { metricsOf } from '../../../shared/lab/tally.ts';
import { runRaceTrial } from '../../../shared/racing/lab/virtual-race.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';

test('peers on a path shorter than its jitter do better than peers on a long one', () => {
  const [short, long] = [10, 100].map((rttMs) => {
    const scenario = impose(uniformScenario(null, 3), { rttMs, jitterMs: 10, lossPct: 2 });
    return metricsOf(
      runRaceTrial({ arm: 'p2p-predicted', scenario, track: BUILT_IN_TRACKS[0], laps: 1, seed: 1 }).tally,
    );
  });
  expect(short.clockErrorMs.p99).toBeLessThan(1);
  expect(short.opponentErrorM.p99).toBeLessThan(long.opponentErrorM.p99);
});
