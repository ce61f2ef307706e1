import { ControlTimeline, eventTimeMs } from '../../../client/input/controls.ts';
import { NEUTRAL_INPUT, shotsOf, steerOf, throttleOf, wantsRespawn } from '../../../shared/racing/sim/input.ts';

const read = (controls, atMs) => controls.driver(atMs, [], 0);

test('a tick reads the controls of its own moment, however late it runs', () => {
  const controls = new ControlTimeline();
  controls.set('KeyW', 'throttle', 1, 20);
  controls.set('KeyW', 'throttle', 0, 60);
  expect([0, 17, 33, 50, 67].map((atMs) => throttleOf(read(controls, atMs)))).toEqual([0, 0, 1, 1, 0]);
});

test('a tap between two ticks counts for one tick', () => {
  const controls = new ControlTimeline();
  controls.set('KeyR', 'respawn', 1, 3);
  controls.set('KeyR', 'respawn', 0, 9);
  expect([17, 33].map((atMs) => wantsRespawn(read(controls, atMs)))).toEqual([true, false]);
});

test('a click is held for 300 ms, and then let go', () => {
  const controls = new ControlTimeline();
  controls.click('respawn', 10);
  expect([0, 17, 300, 317].map((atMs) => wantsRespawn(read(controls, atMs)))).toEqual([false, true, true, false]);
});

test('an action lasts until the last of its sources lets go', () => {
  const controls = new ControlTimeline();
  controls.set('KeyA', 'left', 1, 0);
  controls.set('ArrowLeft', 'left', 1, 1);
  controls.set('KeyA', 'left', 0, 20);
  controls.set('ArrowLeft', 'left', 0, 40);
  expect([17, 33, 50].map((atMs) => steerOf(read(controls, atMs)))).toEqual([1, 1, 0]);
});

test('a release that is stamped before its press still releases', () => {
  const controls = new ControlTimeline();
  controls.set('KeyW', 'throttle', 1, 12);
  controls.set('KeyW', 'throttle', 0, 10);
  read(controls, 17);
  expect(read(controls, 33)).toBe(NEUTRAL_INPUT);
});

test('each press of fire is one shot, and holding it is no more', () => {
  const controls = new ControlTimeline();
  controls.set('KeyF', 'fire', 1, 5);
  controls.set('KeyF', 'fire', 0, 40);
  controls.set('KeyF', 'fire', 1, 55);
  expect([17, 33, 50, 67].map((atMs) => shotsOf(read(controls, atMs)))).toEqual([1, 1, 1, 2]);
});

test('presses made while nobody drove fire nothing, but a key that is still down counts', () => {
  const controls = new ControlTimeline();
  controls.set('KeyF', 'fire', 1, 0);
  controls.set('KeyF', 'fire', 0, 10);
  controls.set('KeyW', 'throttle', 1, 20);
  const input = read(controls, 30_000);
  expect([shotsOf(input), throttleOf(input)]).toEqual([0, 1]);
});

test.each([0, 59_990, Date.UTC(2026, 0)])('a key stamped %p at 60 s fires its shot', (timeStamp) => {
  const controls = new ControlTimeline();
  controls.set('KeyF', 'fire', 1, eventTimeMs({ timeStamp }, 60_000));
  expect(shotsOf(read(controls, 60_010))).toBe(1);
});
