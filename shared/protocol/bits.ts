// Bit streams, most significant bit first, padded with zeros to a whole byte.
//
// An Exp-Golomb number of order k is `value + 2^k` in binary, after as many zeros as that has bits beyond k + 1. It
// costs k + 1 bits below 2^k, and two more for each doubling. A signed one is zigzagged first: 0, -1, 1, -2 become
// 0, 1, 2, 3.

/** No Exp-Golomb number is longer, so a run of zeros is refused at once. */
const MAX_CODE_BITS = 32;

export class BitWriter {
  #bytes = new Uint8Array(256);
  #at = 0;

  get bitLength(): number {
    return this.#at;
  }

  /** Takes back all that was written after the first `bitLength` bits. */
  rewind(bitLength = 0): this {
    this.#at = bitLength;
    this.#bytes[bitLength >> 3] &= 0xff00 >> (bitLength & 7);
    return this;
  }

  /** The low `count` bits of a whole number, up to 32. Two's complement needs no more than that. */
  bits(value: number, count: number): void {
    if (this.#at + count > this.#bytes.length * 8) this.#grow();
    for (let left = count; left > 0; ) {
      const used = this.#at & 7;
      const taken = Math.min(left, 8 - used);
      left -= taken;
      const chunk = ((value >>> left) & ((1 << taken) - 1)) << (8 - used - taken);
      this.#bytes[this.#at >> 3] = used === 0 ? chunk : this.#bytes[this.#at >> 3] | chunk;
      this.#at += taken;
    }
  }

  /** Returns what it wrote, so that it can stand in an `if`. */
  flag(value: boolean): boolean {
    this.bits(value ? 1 : 0, 1);
    return value;
  }

  /** A whole number of 33 to 52 bits. */
  wide(value: number, count: number): void {
    this.bits(Math.floor(value / 0x1_0000_0000), count - 32);
    this.bits(value, 32);
  }

  expGolomb(value: number, order: number): void {
    const code = value + (1 << order);
    const codeBits = 32 - Math.clz32(code);
    this.bits(0, codeBits - order - 1);
    this.bits(code, codeBits);
  }

  signedExpGolomb(value: number, order: number): void {
    this.expGolomb(value < 0 ? -2 * value - 1 : 2 * value, order);
  }

  /** A copy, so the writer can be rewound and used again. */
  finish(): Uint8Array {
    return this.#bytes.slice(0, (this.#at + 7) >> 3);
  }

  #grow(): void {
    const bytes = new Uint8Array(2 * this.#bytes.length);
    bytes.set(this.#bytes);
    this.#bytes = bytes;
  }
}

/** Never throws. Past the end it reads zeros and remembers, so a decoder checks once, with `finished`. */
export class BitReader {
  readonly #bytes: Uint8Array;
  #at = 0;
  #failed = false;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get failed(): boolean {
    return this.#failed;
  }

  get leftBits(): number {
    return this.#bytes.length * 8 - this.#at;
  }

  /** Marks the stream as malformed unless `condition` holds. */
  require(condition: boolean): boolean {
    if (!condition) this.#failed = true;
    return !this.#failed;
  }

  bits(count: number): number {
    if (!this.require(count <= this.leftBits)) return 0;
    let value = 0;
    for (let left = count; left > 0; ) {
      const used = this.#at & 7;
      const taken = Math.min(left, 8 - used);
      value = (value << taken) | ((this.#bytes[this.#at >> 3] >> (8 - used - taken)) & ((1 << taken) - 1));
      this.#at += taken;
      left -= taken;
    }
    return value >>> 0;
  }

  signedBits(count: number): number {
    return signExtend(this.bits(count), count);
  }

  flag(): boolean {
    return this.bits(1) === 1;
  }

  wide(count: number): number {
    return this.bits(count - 32) * 0x1_0000_0000 + this.bits(32);
  }

  expGolomb(order: number): number {
    let restBits = order;
    while (!this.flag()) if (!this.require(++restBits < MAX_CODE_BITS)) return 0;
    return ((1 << restBits) >>> 0) + this.bits(restBits) - (1 << order);
  }

  signedExpGolomb(order: number): number {
    const zigzag = this.expGolomb(order);
    return zigzag % 2 === 1 ? -(zigzag + 1) / 2 : zigzag / 2;
  }

  /** An Exp-Golomb number that says how many things follow. Over `limit` it fails, and reads as none. */
  count(limit: number, order = 0): number {
    const count = this.expGolomb(order);
    return this.require(count <= limit) ? count : 0;
  }

  /** Whether every read succeeded, and nothing but the padding is left. */
  finished(): boolean {
    return this.leftBits < 8 && this.bits(this.leftBits) === 0 && !this.#failed;
  }
}

/** The low `count` bits of `value`, read as two's complement. */
export function signExtend(value: number, count: number): number {
  return (value << (32 - count)) >> (32 - count);
}
