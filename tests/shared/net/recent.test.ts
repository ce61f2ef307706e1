import * as fc from 'fast-check';
import { Recent } from '../../../shared/net/recent.ts';

test('the median and the maximum are those of the newest values', () => {
  const steps = fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 60, size: 'max' });
  const agrees = fc.property(fc.integer({ min: 1, max: 9 }), steps, (capacity, values) => {
    const recent = new Recent(capacity);
    let kept = [];
    for (const value of values) {
      kept = [...kept, value].slice(-capacity);
      recent.add(value);
      const sorted = kept.toSorted((a, b) => a - b);
      expect([recent.median(), recent.max()]).toEqual([sorted[kept.length >> 1], sorted.at(-1)]);
    }
  });
  fc.assert(agrees, { seed: 1 });
});
