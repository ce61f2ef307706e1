import { Random } from '../../../shared/math/random.ts';

const draw = (random, count) => Array.from({ length: count }, () => random.next());

test('a seed always gives the same numbers, and its neighbour shares none of them', () => {
  const numbers = draw(new Random(7), 100);
  expect(draw(new Random(7), 100)).toEqual(numbers);
  expect(draw(new Random(8), 100).filter((number) => numbers.includes(number))).toEqual([]);
});

test('whole numbers fall evenly over their range', () => {
  const random = new Random(1);
  const counts = Array(10).fill(0);
  for (let index = 0; index < 100_000; index++) counts[random.below(10)]++;
  expect(counts).toHaveLength(10);
  for (const count of counts) expect(Math.abs(count - 10_000)).toBeLessThan(400);
});
