import { classify } from '../../../../shared/racing/rules/penalties.ts';

const TIMES_MS = { Red: 60_000, Blue: 62_000, Green: 65_000, Slow: null, Out: null };

function classified(penalties) {
  const entries = Object.entries(TIMES_MS).map(([name, timeMs], index) => ({
    name,
    position: index + 1,
    timeMs,
    penalties: penalties[name] ?? [],
  }));
  return classify(entries);
}

test.each([
  ['no penalty', {}, 'Red Blue Green Slow Out'],
  ['too little time to matter', { Red: [{ addMs: 1999 }] }, 'Red Blue Green Slow Out'],
  ['a tie, which the order on the road settles', { Red: [{ addMs: 2000 }] }, 'Red Blue Green Slow Out'],
  ['two penalties, which add up', { Red: [{ addMs: 3000 }, { addMs: 3000 }] }, 'Blue Green Red Slow Out'],
  ['an hour, which still beats not finishing', { Red: [{ addMs: 3_600_000 }] }, 'Blue Green Red Slow Out'],
  ['time for a car that has none', { Slow: [{ addMs: 5000 }] }, 'Red Blue Green Slow Out'],
  ['disqualifications', { Red: [{ disqualify: true }], Slow: [{ disqualify: true }] }, 'Blue Green Out Red Slow'],
])('the order with %s', (_, penalties, order) => {
  const entries = classified(penalties);
  expect(entries.map(({ name }) => name).join(' ')).toBe(order);
  expect(entries.map(({ position }) => position)).toEqual([1, 2, 3, 4, 5]);
});

test('a penalised result keeps the place and time as raced', () => {
  expect(classified({ Red: [{ addMs: 2500 }] }).slice(0, 2)).toMatchObject([
    { name: 'Blue', timeMs: 62_000, asRaced: { position: 2, timeMs: 62_000 } },
    { name: 'Red', timeMs: 62_500, asRaced: { position: 1, timeMs: 60_000 } },
  ]);
});
