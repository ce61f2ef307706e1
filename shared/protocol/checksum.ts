const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** 32-bit FNV-1a, which can carry on from an earlier sum. It catches accidents, not forgery. */
export function checksum(bytes: Uint8Array, sumSoFar = FNV_OFFSET): number {
  let sum = sumSoFar;
  // An iterator is many times slower, and a replay may be tens of megabytes.
  for (let i = 0; i < bytes.length; i++) sum = Math.imul(sum ^ bytes[i], FNV_PRIME);
  return sum >>> 0;
}

/** The same hash, taken a word at a time. */
export function checksumOfWords(words: Int32Array): number {
  let sum = FNV_OFFSET;
  // Multiplying carries a difference upwards only, so each round also folds the high half down.
  for (let i = 0; i < words.length; i++) sum = Math.imul(sum ^ (sum >>> 16) ^ words[i], FNV_PRIME);
  return sum >>> 0;
}
