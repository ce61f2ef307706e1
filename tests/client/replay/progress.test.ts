import { RaceProgress } from '../../../client/replay/progress.ts';
import { ReplayPlayer } from '../../../shared/racing/replay/replay-player.ts';
import { recordedRace } from './recorded.ts';

test('the time at the line agrees with the race’s lap time, and a point never reached has none', () => {
  const player = new ReplayPlayer(recordedRace(['Bot 1', 'Bot 2', 'Red'], { laps: 2 }).replay);
  const progress = new RaceProgress(player);
  for (const { slot, lapsMs } of player.replay.results.filter(({ bot }) => bot)) {
    expect(Math.abs(progress.passedAtMs(slot, player.track.lengthM) - lapsMs[0])).toBeLessThan(30);
    expect(progress.passedAtMs(slot, 9 * player.track.lengthM)).toBeNull();
  }
});
