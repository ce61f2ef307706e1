import * as fc from 'fast-check';
import * as Car from '../../../../shared/racing/sim/state.ts';
import { fromWire, roundToGrid, toWire } from '../../../../shared/racing/sim/wire-grid.ts';

test('a car fits in 32 bytes, and every field is on the wire', () => {
  expect(Car.CAR_FIELDS).toHaveLength(Car.STRIDE);
  expect(Car.CAR_FIELDS.reduce((sum, { bits }) => sum + bits, 0)).toBeLessThanOrEqual(32 * 8);
});

test('any state, once rounded, fits its bits and survives the wire exactly', () => {
  const number = fc.oneof(
    fc.double(),
    fc.double({ min: -300, max: 300 }),
    fc.integer().map((units) => units / 1e7),
  );
  fc.assert(
    fc.property(fc.array(number, { minLength: Car.STRIDE, maxLength: Car.STRIDE }), (values) => {
      const [state, received, wire] = [Float64Array.from(values), Car.createState(1), new Int32Array(Car.STRIDE)];
      roundToGrid(state);
      toWire(state, wire);
      fromWire(wire, received);
      expect([...received]).toEqual([...state]);
      Car.CAR_FIELDS.forEach(({ bits, signed }, field) => {
        expect(signed ? BigInt.asIntN(bits, BigInt(wire[field])) : BigInt.asUintN(bits, BigInt(wire[field]))).toBe(
          BigInt(wire[field]),
        );
      });
    }),
    { numRuns: 300 },
  );
});

test('a heading wraps, the rest clamp, and -0 and NaN become 0', () => {
  const state = Car.createState(1);
  state.set([1e6, -1e-9, NaN, -1e6, 2.5 * Math.PI]);
  roundToGrid(state);
  expect([...state.slice(0, 5)]).toEqual([8192 - 1 / 1024, 0, 0, -256, Math.PI / 2]);
});
