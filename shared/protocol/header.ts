// Every packet but peer telemetry opens with one byte:
//
//   bits   7-4    3-0
//          kind   match: the low bits of the match's number, or 0 outside a match

/** Checked at join. Raise it with any change to a packet, a room message or the physics. */
export const PROTOCOL_VERSION = 3;

/** Leaves room for SCTP, DTLS, UDP and IPv6 headers inside the smallest common MTU. */
export const MAX_DATAGRAM_BYTES = 1100;

export const Kind = {
  input: 1,
  snapshot: 2,
  events: 3,
  probe: 4,
  probeReply: 5,
  surrender: 6,
  peerMessage: 7,
  heartbeat: 8,
  relay: 9,
  bodyState: 10,
  peerInputs: 11,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export function headerByte(kind: Kind, match: number): number {
  return (kind << 4) | (match & 15);
}

/** Zero, which is no kind, for an empty packet. */
export function kindOf(bytes: Uint8Array): number {
  return bytes.length > 0 ? bytes[0] >> 4 : 0;
}

export function isOfMatch(bytes: Uint8Array, match: number): boolean {
  return (bytes[0] & 15) === (match & 15);
}
