// What the kernel carries beyond payloads: headers, and the transport's own acknowledgements. The sizes are those of
// real IPv4 packets, which `npm run validate -- --packets` lists.

export type Transport = 'udp' | 'ws';

interface Framing {
  headerBytes: number;
  /** A payload is padded to a multiple of this. */
  alignBytes: number;
  /** An acknowledgement that shares a packet with data, and one that travels alone. */
  ridingAckBytes: number;
  loneAckBytes: number;
  /** An acknowledgement waits for data to ride on for this long. */
  ackDelayMs: number;
  /** After a loss every packet is acknowledged at once, until the gap is filled or given up, which takes about this. */
  gapMs: number;
}

const FRAMING: Record<Transport, Framing> = {
  // IP 20, UDP 8, DTLS 37 and SCTP 12, and then 16 for a chunk of data or an acknowledgement.
  udp: { headerBytes: 93, alignBytes: 4, ridingAckBytes: 16, loneAckBytes: 93, ackDelayMs: 50, gapMs: 250 },
  // IP 20, TCP 32 and Colyseus 2. The WebSocket frame is 2 from a server and 6 from a client.
  ws: { headerBytes: 58, alignBytes: 1, ridingAckBytes: 0, loneAckBytes: 52, ackDelayMs: 40, gapMs: 150 },
};

/** A second packet is acknowledged at once. That is SCTP's rule; Linux's for TCP is more involved, and comes to as many. */
const ACK_EVERY = 2;

/** A packet's mean cost beyond its payload in a server race, for when only packets and payloads can be counted. */
export const MEAN_OVERHEAD_BYTES: Record<Transport, number> = { udp: 123, ws: 70 };

/**
 * What a player's connection to a server carries each way beside the match: the keep-alives of ICE, SCTP and the
 * WebSocket, and the room's own messages. A peer also times that path with a heartbeat.
 */
export const UPKEEP_BYTES_PER_S = { client: 150, peer: 260 };

/** One end of a connection: the acknowledgements that it owes, and so what its packets cost. It needs no timer. */
export class WireEnd {
  /** Also the number of the last packet sent. */
  sentCount = 0;
  readonly #framing: Framing;
  readonly #onLoneAck: (bytes: number) => void;
  #newestPacket = 0;
  #unacked = 0;
  #ackDueAtMs = 0;
  #gapUntilMs = Number.NEGATIVE_INFINITY;

  /** A lone acknowledgement that a timer would have sent is reported at this end's next packet, in or out. */
  constructor(transport: Transport, onLoneAck: (bytes: number) => void) {
    this.#framing = FRAMING[transport];
    this.#onLoneAck = onLoneAck;
  }

  /** The size of a packet that leaves now. */
  send(payloadBytes: number, nowMs: number): number {
    const { headerBytes, alignBytes, ridingAckBytes } = this.#framing;
    if (nowMs > this.#ackDueAtMs) this.#ackAlone();
    const ackBytes = this.#unacked > 0 ? ridingAckBytes : 0;
    this.#unacked = 0;
    this.sentCount++;
    return headerBytes + alignBytes * Math.ceil(payloadBytes / alignBytes) + ackBytes;
  }

  noteArrival(packet: number, nowMs: number): void {
    if (packet > this.#newestPacket + 1) this.#gapUntilMs = nowMs + this.#framing.gapMs;
    // An overtaken packet fills its own gap.
    if (packet < this.#newestPacket) this.#gapUntilMs = nowMs;
    this.#newestPacket = Math.max(this.#newestPacket, packet);
    if (nowMs > this.#ackDueAtMs) this.#ackAlone();
    if (this.#unacked++ === 0) this.#ackDueAtMs = nowMs + this.#framing.ackDelayMs;
    if (this.#unacked >= ACK_EVERY || nowMs <= this.#gapUntilMs) this.#ackAlone();
  }

  #ackAlone(): void {
    if (this.#unacked > 0) this.#onLoneAck(this.#framing.loneAckBytes);
    this.#unacked = 0;
  }
}
