import { Gearbox } from '../../../client/sound/gearbox.ts';
import { RaceSound } from '../../../client/sound/race-sound.ts';
import { createPose } from '../../../shared/racing/sim/pose.ts';

test('with no Web Audio, sound is harmless and still remembers mute', () => {
  const sound = new RaceSound();
  sound.resume();
  sound.update({ raceTimeMs: 0, cars: [createPose()], rockets: [], drones: [], impacts: [] }, 0);
  sound.muted = true;
  sound.dispose();
  expect(sound.muted).toBe(true);
});

test('a run to top speed goes through eight gears and never passes the red line', () => {
  const gearbox = new Gearbox();
  const gears = new Set();
  for (let speedMps = 0; speedMps < 130; speedMps += 0.5) {
    expect(gearbox.revsAt(speedMps, 1)).toBeLessThanOrEqual(1);
    gears.add(gearbox.gear);
  }
  expect(gears.size).toBe(8);
});

test('a speed that wavers round a change of gear does not hunt', () => {
  const gearbox = new Gearbox();
  const gears = [24.2, 23.8, 24.2, 23.5, 20].map((speedMps) => {
    gearbox.revsAt(speedMps, 1);
    return gearbox.gear;
  });
  expect(gears).toEqual([1, 1, 1, 1, 0]);
});
