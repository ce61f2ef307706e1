// Engines disagree in the last bit of `Math.sin` and its kin, and one bit is enough to desync a client from its server.
// These use only + - * / and the square root, which IEEE 754 fixes exactly. They are accurate to about 13 digits.

const HALF_PI = Math.PI / 2;

export function sin(angleRad: number): number {
  const halfTurns = Math.floor(angleRad / Math.PI + 0.5);
  const x = angleRad - halfTurns * Math.PI;
  const s = x * x;
  const tail = 1 / 362880 - s * (1 / 39916800 - s * (1 / 6227020800 - s * (1 / 1307674368000 - s / 355687428096000)));
  const value = x * (1 - s * (1 / 6 - s * (1 / 120 - s * (1 / 5040 - s * tail))));
  return halfTurns & 1 ? -value : value;
}

export function cos(angleRad: number): number {
  const halfTurns = Math.floor(angleRad / Math.PI + 0.5);
  const x = angleRad - halfTurns * Math.PI;
  const s = x * x;
  const tail = 1 / 3628800 - s * (1 / 479001600 - s * (1 / 87178291200 - s / 20922789888000));
  const value = 1 - s * (1 / 2 - s * (1 / 24 - s * (1 / 720 - s * (1 / 40320 - s * tail))));
  return halfTurns & 1 ? -value : value;
}

export function atan(slope: number): number {
  if (slope > 1) return HALF_PI - atan(1 / slope);
  if (slope < -1) return -HALF_PI - atan(1 / slope);
  // Halving the angle twice brings it to where the series is short.
  const half = slope / (1 + Math.sqrt(1 + slope * slope));
  const x = half / (1 + Math.sqrt(1 + half * half));
  const s = x * x;
  const tail = 1 / 11 - s * (1 / 13 - s * (1 / 15 - s * (1 / 17 - s / 19)));
  return 4 * x * (1 - s * (1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * tail)))));
}

/** The direction of the vector (x, y), within half a turn of zero. The zero vector's is zero. */
export function atan2(y: number, x: number): number {
  if (x === 0) return Math.sign(y) * HALF_PI;
  const angleRad = atan(y / x);
  if (x > 0) return angleRad;
  return y < 0 ? angleRad - Math.PI : angleRad + Math.PI;
}

const EXPONENT_BIAS = 1023;
const SMALLEST_NORMAL = 2.2250738585072014e-308;
const TWO_TO_THE_64 = 0x1_0000_0000 * 0x1_0000_0000;
const double = new DataView(new ArrayBuffer(8));

function powerOfTwo(exponent: number): number {
  double.setUint32(0, (exponent + EXPONENT_BIAS) << 20);
  double.setUint32(4, 0);
  return double.getFloat64(0);
}

export function exp(power: number): number {
  if (power < -708) return 0;
  if (power > 709) return Infinity;
  const doublings = Math.round(power / Math.LN2);
  const x = power - doublings * Math.LN2;
  let sum = 1;
  for (let term = 12; term > 0; term--) sum = 1 + (sum * x) / term;
  return sum * powerOfTwo(doublings);
}

/** The natural logarithm. */
export function log(value: number): number {
  if (value === 0) return -Infinity;
  if (!(value > 0)) return NaN;
  if (value === Infinity) return value;
  if (value < SMALLEST_NORMAL) return log(value * TWO_TO_THE_64) - 64 * Math.LN2;
  double.setFloat64(0, value);
  let doublings = (double.getUint32(0) >>> 20) - EXPONENT_BIAS;
  let mantissa = value / powerOfTwo(doublings);
  if (mantissa > Math.SQRT2) {
    mantissa /= 2;
    doublings++;
  }
  const x = (mantissa - 1) / (mantissa + 1);
  let sum = 0;
  for (let term = 19; term > 0; term -= 2) sum = 1 / term + sum * x * x;
  return 2 * x * sum + doublings * Math.LN2;
}
