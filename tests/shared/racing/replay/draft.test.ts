import { ListWriter } from '../../../../shared/racing/replay/draft.ts';
import { TableWriter } from '../../../../shared/racing/replay/format.ts';
import { TableReader } from '../../../../shared/racing/replay/reader.ts';

test('a long table is kept in small pieces, which join into one stream of bits', () => {
  const rows = Array.from({ length: 150_000 }, (_, i) => (i * i) % 100_003);
  const writer = new TableWriter(1, [0]);
  for (const value of rows) writer.add(0, [value]);
  const pieces = writer.pieces();
  expect(pieces.length).toBeGreaterThan(3);
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(128 * 1024);
  const reader = new TableReader(Buffer.concat(pieces), 1, [0]);
  expect(rows.findIndex((value) => reader.next(0)[0] !== value)).toBe(-1);
});

test('a list is written as it grows, but no item before its last change', () => {
  const items = [];
  const writer = new ListWriter(items);
  for (let tick = 0; tick < 1000; tick++) {
    items.push({ tick, blows: 0 });
    for (const recent of items.slice(-3)) recent.blows++;
    writer.advance((item) => item.blows === 3);
  }
  const pieces = writer.pieces().map((piece) => JSON.parse(piece));
  expect(pieces.flat()).toEqual(items);
  expect(pieces.at(-1).length).toBeLessThan(200);
});
