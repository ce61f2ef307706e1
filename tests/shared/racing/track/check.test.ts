import * as fc from 'fast-check';
import { checkTrackSource, TrackError } from '../../../../shared/racing/track/check.ts';
import { BUILT_IN_TRACKS } from '../../../../shared/racing/track/circuits.ts';
import { OVAL } from '../../../support/circuits.ts';
import { FIGURE_EIGHT, PAPER_CLIP } from '../../../support/driving.ts';

const oval = { name: 'oval', title: 'Oval', points: OVAL };
const withPoints = (points) => ({ ...oval, points });
const scaled = (factor) => withPoints(OVAL.map(([x, y, ...widths]) => [(x - 1100) * factor, y * factor, ...widths]));

test.each([...BUILT_IN_TRACKS, FIGURE_EIGHT, PAPER_CLIP])(
  '$name survives JSON, and unknown keys are dropped',
  (source) => {
    expect(checkTrackSource(JSON.parse(JSON.stringify({ ...source, extra: 1 })))).toEqual(source);
  },
);

test.each([
  ['nothing', null, /name must be/],
  ['a name that is a path', { ...oval, name: '../../oval' }, /name must be/],
  ['a title of two lines', { ...oval, title: 'One\nTwo' }, /title must be one line/],
  ['no points', withPoints('many'), /list of 3 to 5000 points/],
  ['too many points', withPoints(Array(5001).fill(OVAL[0])), /list of 3 to 5000 points/],
  ['a point of text', withPoints(OVAL.with(4, ['1', 2, 5, 5])), /^point 5: a point must be four numbers/],
  ['a narrow road', withPoints(OVAL.with(0, [1300, 0, 1, 5])), /^point 1: the width to the right is 1 m/],
  ['a point off the wire grid', withPoints(OVAL.with(1, [8100, 0, 5, 5])), /^point 2: the circuit is too large/],
  ['a tiny lap', scaled(0.1), /too short: 102 m/],
  ['an endless lap', scaled(35), /too long: 35.7 km/],
  ['a stray point', withPoints(OVAL.with(9, [1217, 970, 5, 5])), /^point 10: the road doubles back/],
  ['two laps', withPoints([...OVAL, ...OVAL]), /^point \d+: the road runs into another part of itself/],
  ['twenty laps', withPoints(Array(20).fill(OVAL).flat()), /^point \d+: the road runs into another part of itself/],
])('%s is refused', (_, value, message) => {
  expect(() => checkTrackSource(value)).toThrow(TrackError);
  expect(() => checkTrackSource(value)).toThrow(message);
});

test('arbitrary JSON is refused with a TrackError, and no other error', () => {
  const mixed = fc.record({ name: fc.constant('a'), title: fc.constant('A'), points: fc.array(fc.jsonValue()) });
  fc.assert(
    fc.property(fc.oneof(fc.jsonValue(), mixed), (value) => expect(() => checkTrackSource(value)).toThrow(TrackError)),
  );
});
