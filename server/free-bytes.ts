/**
 * Gives back the memory of bytes that have been sent, unless other bytes share it. They can't be read afterwards.
 * Left to the garbage collector, the parts of a hundred downloads add up to tens of megabytes.
 */
export function freeBytes(bytes: Uint8Array): void {
  if (bytes.length === bytes.buffer.byteLength) (bytes.buffer as ArrayBuffer).transfer(0);
}
