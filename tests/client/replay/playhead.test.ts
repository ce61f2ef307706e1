import { Playhead } from '../../../client/replay/playhead.ts';

const RACE = { startMs: -5000, endMs: 20_000 };

test('it plays from the last of the countdown, at its speed, and not while paused', () => {
  const playhead = new Playhead(RACE);
  playhead.speed = 0.25;
  playhead.advance(100);
  expect(playhead.timeMs).toBe(-2975);
  playhead.toggle();
  playhead.advance(100);
  expect(playhead.timeMs).toBe(-2975);
});

test('the time that a tab was hidden is not played through', () => {
  const playhead = new Playhead(RACE);
  playhead.advance(60_000);
  expect(playhead.timeMs).toBeLessThan(-2500);
});

test('it stops at the end, and from there plays again from the start', () => {
  const playhead = new Playhead(RACE);
  playhead.seek(19_990);
  playhead.advance(16);
  expect([playhead.timeMs, playhead.playing]).toEqual([20_000, false]);
  playhead.toggle();
  expect([playhead.timeMs, playhead.playing]).toEqual([-3000, true]);
});

test('a race that was called off on the grid can still be played', () => {
  const playhead = new Playhead({ startMs: -5000, endMs: -4000 });
  playhead.advance(100);
  expect(playhead.timeMs).toBe(-4900);
});
