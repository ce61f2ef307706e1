import { formatGap, formatPlace, formatSpeed, formatTime } from '../../../client/ui/format.ts';

test.each([
  [62_345, '1:02.345'],
  [59_999.6, '1:00.000'],
  [-20, '0:00.000'],
  [3_600_000, '60:00.000'],
  [null, '–'],
])('a time of %p ms reads %s', (timeMs, text) => {
  expect(formatTime(timeMs)).toBe(text);
});

test('a gap has a sign, and minutes only when there are some', () => {
  expect([412, -1250, 12_000, 61_500].map((gapMs) => formatGap(gapMs))).toEqual([
    '+0.412',
    '−1.250',
    '+12.000',
    '+1:01.500',
  ]);
});

test('top speed is 285 mph or 459 km/h', () => {
  expect([formatSpeed(127.4, 'mph'), formatSpeed(127.4, 'km/h')]).toEqual(['285', '459']);
});

test('places take their English endings', () => {
  expect([1, 2, 3, 4, 11, 12, 13, 16].map(formatPlace).join(' ')).toBe('1st 2nd 3rd 4th 11th 12th 13th 16th');
});
