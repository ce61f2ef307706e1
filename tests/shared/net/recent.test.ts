import fc from 'fast-check';
import { Recent } from '../../../shared/net/recent.ts';

test('the median and the maximum are those of the newest values, also after a clear', () => {
  const steps = fc.array(fc.option(fc.integer({ min: -9, max: 9 }), { freq: 30 }), { maxLength: 60, size: 'max' });
  const agrees = fc.property(fc.integer({ min: 1, max: 9 }), steps, (capacity, values) => {
    const recent = new Recent(capacity);
    let kept = [];
    for (const value of values) {
      kept = value === null ? [] : [...kept, value].slice(-capacity);
      if (value === null) recent.clear();
      else recent.add(value);
      const sorted = kept.toSorted((a, b) => a - b);
      if (value !== null) expect([recent.median(), recent.max()]).toEqual([sorted[kept.length >> 1], sorted.at(-1)]);
    }
  });
  fc.assert(agrees, { seed: 1 });
});
