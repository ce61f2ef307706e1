import { bindPad, DEFAULT_BINDINGS } from '../../../client/input/bindings.ts';
import { ControlTimeline } from '../../../client/input/controls.ts';
import { GamepadReader } from '../../../client/input/gamepad.ts';
import { PadCapture } from '../../../client/input/pad-capture.ts';
import { brakeOf, NEUTRAL_INPUT, steerOf, throttleOf } from '../../../shared/racing/sim/input.ts';

const [A, RIGHT_TRIGGER, START] = [0, 7, 9];

function pad(axes, values = {}) {
  const buttons = Array.from({ length: 17 }, (_, index) => ({ value: values[index] ?? 0, pressed: index in values }));
  return { index: 0, id: 'Pad', mapping: 'standard', axes, buttons };
}

const wheel = (axes, values?) => ({ ...pad(axes, values), id: 'Wheel', mapping: '' });

/** Returns a function that polls the given pads and reads the next tick's input. They were plugged in as `resting`. */
function driving(on = true, resting = [pad([0, 0])]) {
  const controls = new ControlTimeline();
  const reader = new GamepadReader(controls);
  reader.driving = on;
  let nowMs = 0;
  const poll = (...pads) => {
    nowMs += 17;
    poll.commands = reader.poll(pads, poll.bindings, nowMs);
    return controls.driver(nowMs, [], 0);
  };
  poll.bindings = DEFAULT_BINDINGS;
  /** Binds whatever these readings work, each held for half a second. */
  poll.bind = (action, ...readings) => {
    const capture = new PadCapture();
    const captured = [[], ...readings.flatMap((reading) => Array(30).fill([reading].flat()))]
      .map((pads, step) => {
        if (step > 0) poll(...pads);
        return capture.watch(reader.pads, nowMs);
      })
      .find(Boolean);
    const { id } = captured.pad;
    poll.bindings = bindPad(
      poll.bindings,
      { id, layout: captured.pad.layoutIn(poll.bindings) },
      action,
      captured.control,
    );
  };
  poll(...resting);
  return poll;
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
  const poll = driving(false);
  const polls = [pad([0, 0], { [A]: 1 }), pad([0, 1], { [A]: 1 }), pad([0, 0]), pad([0, 0], { [A]: 1 })];
  const commands = polls.map((each) => {
    poll(each);
    return poll.commands;
  });
  expect(commands).toEqual([['accept'], ['down'], [], ['accept']]);
});

test.each([pad, wheel])('an untouched %p drives nothing and moves no menu, wherever its controls rest', (device) => {
  const poll = driving(true, []);
  for (const axis of [-1, -0.99, -1]) {
    expect([poll(device([axis, 1], { [RIGHT_TRIGGER]: 1 })), poll.commands]).toEqual([NEUTRAL_INPUT, []]);
  }
});

test('an unknown device steers by its first axis only if that rests in the middle', () => {
  expect(steerOf(driving(true, [wheel([0])])(wheel([-1])))).toBe(1);
  const pedals = driving(true, [wheel([-1])]);
  expect([pedals(wheel([1])), pedals(wheel([-1]))]).toEqual([NEUTRAL_INPUT, NEUTRAL_INPUT]);
});

test.each([
  ['rests at 1', 1, [0, -1, 1], [1, 0, -1]],
  ['rests at -1', -1, [0, 1, -1], [-1, 0, 1]],
  ['reads 0 until it passes the middle', 0, [-0.5, -1, 1], [1, 0, -1]],
  ['reads 0 until it is touched', 0, [0.98, -0.2, -1, 1], [1, 0, -1]],
])('a pedal that %s is bound by one press', (_, first, stroke, travel) => {
  const poll = driving(true, [wheel([0, first])]);
  poll.bind('throttle', ...stroke.map((value) => wheel([0, value])));
  const levels = travel.map((value) => throttleOf(poll(wheel([0, value]))));
  expect(levels).toEqual([0, expect.closeTo(0.5, 1), 1]);
});

test('a wheel reaches full lock where the player chose, and separate pedals brake without steering', () => {
  const pedals = (value) => ({ ...wheel([value]), index: 1, id: 'Pedals' });
  const both = (turn, press) => [wheel([turn]), pedals(press)];
  const poll = driving(true, both(0, 0));
  poll.bind('left', both(-0.3, 0), both(0.04, 0));
  poll.bind('brake', both(0, 0.3), both(0, 1), both(0, -1));
  expect(poll(...both(0, -1))).toBe(NEUTRAL_INPUT);
  const input = poll(...both(-0.3, 1));
  expect([steerOf(input), brakeOf(input)]).toEqual([1, 1]);
  expect(steerOf(poll(...both(1, -1)))).toBe(-1);
});

test("a paddle in Start's place opens no menu once it drives", () => {
  const poll = driving(true, [wheel([0])]);
  poll.bind('throttle', wheel([0], { [START]: 1 }), wheel([0]));
  expect([throttleOf(poll(wheel([0], { [START]: 1 }))), poll.commands]).toEqual([1, []]);
});
