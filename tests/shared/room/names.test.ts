import { cleanName, foldName, freeName } from '../../../shared/room/names.ts';

test.each([
  ['  Red \n\t Car ', [], 'Red Car'],
  ['\u202eder\u0000', [], 'der'],
  ['\u200d\u3164 ', [], 'Driver'],
  ['', ['driver'], 'Driver 2'],
  ['x'.repeat(40), ['x'.repeat(16)], `${'x'.repeat(14)} 2`],
  ['🏎'.repeat(20), [], '🏎'.repeat(16)],
  [`x${'\u0336'.repeat(50)}y`, [], 'x\u0336\u0336\u0336y'],
  ['a\ud800b', [], 'ab'],
  ['<b>=1+1</b>', [], '<b>=1+1</b>'],
])('the name %j beside %j becomes %j', (wanted, taken, expected) => {
  expect(freeName(wanted, taken)).toBe(expected);
});

test.each([
  ['Red', 'Red\u200d'],
  ['Red', 'R\u200ced\ufe0f'],
  ['Red', ' ＲＥＤ '],
  ['Red', '𝐑𝐞𝐝'],
  ['Red Bull', 'red \u200d\u00a0bull'],
  ['Zoë', 'ZOE\u034f\u0308'],
  ['Straße', 'STRASSE'],
])('%j and %j are one name', (name, other) => {
  expect(foldName(other)).toBe(foldName(name));
  expect(freeName(other, [name])).toMatch(/ 2$/);
});

test('names that read differently stay apart', () => {
  expect(new Set(['Zoe', 'Zoë', 'Zo e', '🏎', '🏁', '李', '季'].map(foldName)).size).toBe(7);
});

test('a made-up name never runs out, and stays short', () => {
  const owned = new Set();
  for (let i = 0; i < 150; i++) owned.add(freeName('Mighty Falcon', [], (name) => owned.has(name)));
  expect(owned.size).toBe(150);
  expect([...owned].filter((name) => cleanName(name) !== name)).toEqual([]);
});
