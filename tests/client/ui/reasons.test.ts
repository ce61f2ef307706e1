import { describeRetirement } from '../../../client/ui/reasons.ts';

test.each([
  ['timeout', { stoppedBy: null }, 'Out of time'],
  ['timeout', { stoppedBy: 'host' }, 'On lap 2'],
  ['timeout', undefined, 'Unfinished'],
  ['disconnected', { departures: ['left', null] }, 'Lost connection'],
  ['disconnected', { departures: [null, 'left'] }, 'Left'],
  ['disconnected', { departures: [null, 'removed'] }, 'Removed'],
  ['disconnected', undefined, 'Out'],
  ['surrendered', { stoppedBy: 'skipped' }, 'Gave up'],
  ['finished', { stoppedBy: 'host' }, null],
])('a status of %s with the ending %j reads %j', (status, ending, words) => {
  expect(describeRetirement({ status, slot: 1, lapsMs: [30_000] }, ending)).toBe(words);
});
