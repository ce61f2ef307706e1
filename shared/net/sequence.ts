/** Sequence numbers are 16 bits. */
export function nextSequence(sequence: number): number {
  return (sequence + 1) & 0xffff;
}

/** How far the 16-bit sequence number `to` is ahead of `from`, across the wrap: negative if it is older. */
export function sequenceDistance(from: number, to: number): number {
  return ((to - from) << 16) >> 16;
}
