import { type Client, ClientState } from '@colyseus/core';
import { TokenBucket } from '../../shared/net/token-bucket.ts';
import { decodeHeartbeat, encodeHeartbeat, type Heartbeat } from '../../shared/protocol/heartbeat.ts';
import { type FromRoom, PACKET, type Transport, type UdpAnswer, type UdpOffer } from '../../shared/room/messages.ts';
import { closeCodeOf, type RefusalReason } from '../../shared/room/refusal.ts';
import { sendWithPayload } from '../colyseus/shared-payload.ts';
import { backlogBytes, cutOff, isOpen, kindOfFrame, screenMessages } from '../colyseus/websocket.ts';
import type { Settings } from '../config/settings.ts';
import type { NativeRtcConnection } from './native-rtc.ts';
import { MAX_PACKET_BYTES, type UdpListener } from './udp-listener.ts';

/** Why a packet, a message or a whole connection was dropped. */
export type DropCause = 'malformed' | 'oversized' | 'rate' | 'relay-budget' | 'backlog';

/** A racing client sends every tick. After this long with no UDP from it, packets to it go by WebSocket. */
const UDP_QUIET_MS = 300;
/** The rate limit's burst, in seconds of its rate: after an outage, TCP delivers the whole backlog at once. */
const BURST_S = 5;
/** A room message may go to every member, or open a data channel. The burst covers the candidates for a whole mesh. */
const ROOM_MESSAGES = { perS: 20, burstS: 15, bytesEach: 1000 };
const OFFERS = { perS: 0.5, burstS: 8 };
/** A client that never completes Colyseus's handshake has all its messages queued. */
const HANDSHAKE_LIMIT_MS = 10_000;
/** The backlog is checked after this many bytes as well as once a second, so that it can't get far past its limit. */
const CHECK_BACKLOG_EVERY_BYTES = 16 * 1024;

interface ClientConnectionWiring {
  settings: Settings;
  udpListener: UdpListener;
  onPacket(bytes: Uint8Array, nowMs: number): void;
  onDrop(cause: DropCause): void;
  /** The client has broken a limit, and must go. */
  onFlood(): void;
  onError(error: unknown): void;
}

/** The server's end of one player's connection: its WebSocket, its data channel, and the limits on both. */
export class ClientConnection {
  readonly client: Client;
  readonly address: string;
  /** The one that the client has asked to be sent packets by. */
  transport: Transport = 'ws';
  /** As the client measured it. */
  rttMs: number | null = null;
  /** Why the server closed it, if it did. */
  closedFor: RefusalReason | undefined;
  readonly #wiring: ClientConnectionWiring;
  readonly #budgets: Record<Transport, TokenBucket>;
  readonly #roomMessages = new TokenBucket(ROOM_MESSAGES.perS, ROOM_MESSAGES.burstS);
  readonly #offers = new TokenBucket(OFFERS.perS, OFFERS.burstS);
  readonly #openedAtMs = performance.now();
  #channel: NativeRtcConnection | null = null;
  #heardByUdpAtMs = -Infinity;
  #uncheckedBytes = 0;
  #closed = false;

  constructor(client: Client, address: string, wiring: ClientConnectionWiring) {
    const { maxMessagesPerS } = wiring.settings;
    this.client = client;
    this.address = address;
    this.#wiring = wiring;
    this.#budgets = { udp: new TokenBucket(maxMessagesPerS, BURST_S), ws: new TokenBucket(maxMessagesPerS, BURST_S) };
    screenMessages(client, (message, deliver) => this.#screen(message, deliver));
  }

  tell<Type extends keyof FromRoom>(type: Type, message: FromRoom[Type]): void {
    if (type === 'race') {
      const race = message as FromRoom['race'];
      sendWithPayload(this.client, type, race.setup.track, (track) => ({ ...race, setup: { ...race.setup, track } }));
    } else {
      this.client.send(type as string, message);
    }
  }

  send(bytes: Uint8Array, reliable: boolean, nowMs: number): void {
    const byUdp = !reliable && this.transport === 'udp' && nowMs - this.#heardByUdpAtMs < UDP_QUIET_MS;
    if (!(byUdp && this.#channel?.send(bytes, false))) this.client.sendBytes(PACKET, bytes);
    this.#uncheckedBytes += bytes.length;
    if (this.#uncheckedBytes > CHECK_BACKLOG_EVERY_BYTES) this.check(nowMs);
  }

  receive(bytes: Uint8Array, by: Transport, nowMs: number): void {
    const heartbeat = decodeHeartbeat(bytes);
    if (heartbeat) this.#echo(heartbeat, by);
    else if (bytes.length > MAX_PACKET_BYTES) this.#wiring.onDrop('oversized');
    else this.#wiring.onPacket(bytes, nowMs);
  }

  /** A new data channel replaces the last. Null if the offer is malformed, or one too many. */
  async answer(offer: UdpOffer): Promise<UdpAnswer | null> {
    if (this.#closed || !this.#offers.spend(1, performance.now())) return null;
    const { udpListener, onDrop } = this.#wiring;
    this.#closeChannel();
    this.#channel = udpListener.accept({
      onPacket: (bytes) => this.#receiveByUdp(bytes),
      onClose: () => this.#closeChannel(),
    });
    return udpListener.answer(this.#channel, offer, this.address).catch(() => {
      onDrop('malformed');
      return null;
    });
  }

  /**
   * Call it about once a second. A data channel that is not being read is closed, which leaves the WebSocket. A client
   * whose WebSocket is cut off may reconnect like any that drops.
   */
  check(nowMs: number): void {
    this.#uncheckedBytes = 0;
    const { maxBacklogBytes } = this.#wiring.settings;
    if (this.#channel && this.#channel.backlogBytes > maxBacklogBytes) {
      this.#wiring.onDrop('backlog');
      this.#closeChannel();
    }
    const stuck = this.client.state === ClientState.JOINING && nowMs - this.#openedAtMs > HANDSHAKE_LIMIT_MS;
    if (!stuck && backlogBytes(this.client) <= maxBacklogBytes) return;
    this.#wiring.onDrop('backlog');
    cutOff(this.client);
  }

  /** With a reason, the WebSocket is closed too, and the player is told why. */
  close(reason?: RefusalReason): void {
    this.#closed = true;
    this.closedFor ??= reason;
    this.#closeChannel();
    if (reason && isOpen(this.client)) this.client.leave(closeCodeOf(reason));
  }

  #echo(heartbeat: Heartbeat, by: Transport): void {
    if (by === this.transport) this.rttMs = heartbeat.rttMs ?? this.rttMs;
    const answer = encodeHeartbeat({ ...heartbeat, answer: true });
    if (by === 'udp') this.#channel?.send(answer, false);
    else this.client.sendBytes(PACKET, answer);
  }

  #closeChannel(): void {
    this.#channel?.close();
    this.#channel = null;
  }

  #receiveByUdp(bytes: Uint8Array): void {
    const nowMs = performance.now();
    this.#heardByUdpAtMs = nowMs;
    try {
      if (this.#budgets.udp.spend(1, nowMs)) this.receive(bytes, 'udp', nowMs);
      else this.#flooded();
    } catch (error) {
      this.#wiring.onError(error);
    }
  }

  #screen(message: Uint8Array, deliver: () => void): void {
    if (this.#closed) return;
    const nowMs = performance.now();
    const kind = kindOfFrame(message);
    const cost = kind === 'message' ? 1 + message.length / ROOM_MESSAGES.bytesEach : 0;
    try {
      if (!this.#budgets.ws.spend(1, nowMs) || !this.#roomMessages.spend(cost, nowMs)) this.#flooded();
      else if (kind) deliver();
      else this.#wiring.onDrop('malformed');
    } catch (error) {
      this.#wiring.onError(error);
    }
  }

  #flooded(): void {
    this.#wiring.onDrop('rate');
    this.#wiring.onFlood();
  }
}
