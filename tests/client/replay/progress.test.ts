import { RaceProgress } from '../../../client/replay/progress.ts';
import { ReplayPlayer } from '../../../shared/racing/replay/replay-player.ts';
import { recordedRace } from './recorded.ts';

test('it gives the times that the race itself took at the line, and none for a point never reached', () => {
  const player = new ReplayPlayer(recordedRace(['Bot 1', 'Bot 2', 'Red'], { laps: 2 }).replay);
  const progress = new RaceProgress(player);
  for (const { slot, lapsMs } of player.replay.results.filter(({ bot }) => bot)) {
    expect(Math.abs(progress.passedAtMs(slot, player.track.lengthM) - lapsMs[0])).toBeLessThan(30);
    expect(progress.passedAtMs(slot, 9 * player.track.lengthM)).toBeNull();
  }
});
