// IEEE 754 half precision, for engines whose DataView lacks it. What is too large is clamped, never infinite.

const LARGEST = 65504;
/** Every half-precision number is a whole multiple of 2^-24. */
const SCALE = 0x100_0000;

export function toFloat16(value: number): number {
  let significand = Math.min(Math.abs(value), LARGEST) * SCALE;
  let exponent = 0;
  for (; significand >= 2048; exponent++) significand /= 2;
  // The hidden bit, and a carry from rounding, both add to the exponent's field just as they should.
  return (value < 0 ? 0x8000 : 0) | ((exponent << 10) + Math.round(significand));
}

/** NaN for the patterns of infinity too, which are never written. */
export function fromFloat16(bits: number): number {
  const exponent = (bits >> 10) & 31;
  if (exponent === 31) return Number.NaN;
  const fraction = bits & 1023;
  const magnitude = (exponent === 0 ? fraction : (1024 + fraction) * (1 << (exponent - 1))) / SCALE;
  return bits & 0x8000 ? -magnitude : magnitude;
}
