import { ControlTimeline } from '../../../client/input/controls.ts';
import { GamepadReader } from '../../../client/input/gamepad.ts';
import { NEUTRAL_INPUT, steerOf, throttleOf } from '../../../shared/racing/sim/input.ts';

const [A, RIGHT_TRIGGER] = [0, 7];

function pad(axes, values = {}) {
  const buttons = Array.from({ length: 17 }, (_, index) => ({ value: values[index] ?? 0, pressed: index in values }));
  return { index: 0, axes, buttons };
}

/** Returns a function that polls the given pads and reads the next tick's input. */
function driving(on = true) {
  const controls = new ControlTimeline();
  const reader = new GamepadReader(controls);
  reader.driving = on;
  let nowMs = 0;
  return (...pads) => {
    nowMs += 17;
    reader.poll(pads, nowMs);
    return controls.driver(nowMs, [], 0);
  };
}

test.each([0.1, -0.1])('a stick that rests at %p reads as zero', (tilt) => {
  expect(driving()(pad([tilt, tilt]))).toBe(NEUTRAL_INPUT);
});

test('steering rises from zero at the edge of the dead zone to full lock', () => {
  const poll = driving();
  expect(steerOf(poll(pad([-0.18, 0])))).toBeCloseTo(0.025, 2);
  expect(steerOf(poll(pad([-1, 0])))).toBe(1);
  expect(steerOf(poll(pad([1, 0])))).toBe(-1);
});

test('a pad that is unplugged lets go of the throttle', () => {
  const poll = driving();
  expect(throttleOf(poll(null, pad([0, 0], { [RIGHT_TRIGGER]: 0.52 })))).toBeCloseTo(0.5, 1);
  expect(poll(null, null)).toBe(NEUTRAL_INPUT);
});

test('in a menu a pad drives nothing', () => {
  expect(driving(false)(pad([1, 0], { [RIGHT_TRIGGER]: 1 }))).toBe(NEUTRAL_INPUT);
});

test('a held button is one menu command', () => {
  const reader = new GamepadReader(new ControlTimeline());
  const polls = [pad([0, 0], { [A]: 1 }), pad([0, 1], { [A]: 1 }), pad([0, 0]), pad([0, 0], { [A]: 1 })];
  expect(polls.map((each, index) => reader.poll([each], index))).toEqual([['accept'], ['down'], [], ['accept']]);
});
