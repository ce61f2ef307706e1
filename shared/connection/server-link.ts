import { PACKET, type ToRoom, type Transport } from '../room/messages.ts';
import { PathMonitor, QUIET_MS } from './path-monitor.ts';
import { type Platform, type RoomSocket, type RtcConnection, tryCreateRtc } from './platform.ts';
import { addressOf, connectToServer } from './server-rtc.ts';

/** Why packets go by WebSocket. */
export interface NoUdp {
  cause: 'connecting' | 'unsupported' | 'blocked' | 'went-quiet';
  /** For the player. */
  message: string;
}

/** A data channel that has not opened by now is reported as blocked, though it goes on trying. */
const BLOCKED_AFTER_MS = 2500;
/** One that has been down this long is replaced: the player's address may have changed. The wait then doubles. */
const REOPEN_MS = { first: 6000, most: 30_000 };
/** About six seconds of unanswered heartbeats on the WebSocket: longer than an outage that TCP rides out. */
const DEAD_AFTER_MISSES = 24;

/** One connection to a room: its WebSocket, and a data channel that carries unreliable packets whenever it works. */
export class ServerLink {
  transport: Transport = 'ws';
  readonly #platform: Platform;
  readonly #socket: RoomSocket;
  readonly #onPacket: (bytes: Uint8Array, nowMs: number) => void;
  readonly #ws = new PathMonitor((bytes) => this.send(bytes, true));
  readonly #udp = new PathMonitor((bytes) => this.#rtc?.send(bytes, false));
  #rtc: RtcConnection | null = null;
  #cause: NoUdp['cause'] = 'connecting';
  #udpAddress: string | null = null;
  #downSinceMs = 0;
  #reopenMs = REOPEN_MS.first;

  constructor(platform: Platform, socket: RoomSocket, onPacket: (bytes: Uint8Array, nowMs: number) => void) {
    this.#platform = platform;
    this.#socket = socket;
    this.#onPacket = onPacket;
    this.#openRtc();
  }

  /** On the channel in use, as of its last heartbeat. */
  get rttMs(): number | null {
    return (this.transport === 'udp' ? this.#udp : this.#ws).rtt.rttMs;
  }

  get noUdp(): NoUdp | null {
    return this.transport === 'udp' ? null : { cause: this.#cause, message: explain(this.#cause, this.#udpAddress) };
  }

  /** A broken network closes no socket: only silence tells. */
  get dead(): boolean {
    return this.transport === 'ws' && this.#ws.misses >= DEAD_AFTER_MISSES;
  }

  tell<Type extends keyof ToRoom>(type: Type, message: ToRoom[Type]): void {
    if (this.#socket.connection.isOpen) this.#socket.send(type, message);
  }

  send(bytes: Uint8Array, reliable: boolean): void {
    if (!reliable && this.transport === 'udp' && this.#rtc?.send(bytes, false)) return;
    if (this.#socket.connection.isOpen) this.#socket.sendBytes(PACKET, bytes);
  }

  receiveByWebSocket(bytes: Uint8Array): void {
    const nowMs = this.#platform.now();
    if (!this.#ws.receive(bytes, nowMs)) this.#onPacket(bytes, nowMs);
  }

  /** `busy` says that packets should be flowing, so that a short silence means something. */
  check(nowMs: number, busy: boolean): void {
    if (this.#rtc) this.#udp.check(nowMs, busy ? QUIET_MS.racing : QUIET_MS.resting);
    this.#chooseTransport(nowMs);
    if (this.transport === 'udp') return;
    this.#ws.check(nowMs, QUIET_MS.resting);
    const downMs = nowMs - this.#downSinceMs;
    if (this.#cause === 'connecting' && downMs > BLOCKED_AFTER_MS) this.#cause = 'blocked';
    if (downMs > this.#reopenMs) {
      this.#reopenMs = Math.min(2 * this.#reopenMs, REOPEN_MS.most);
      this.#openRtc();
    }
  }

  /** Times the round trip now, for when traffic flows that says nothing of it. */
  measure(nowMs: number): void {
    (this.transport === 'udp' ? this.#udp : this.#ws).ask(nowMs);
  }

  closeRtc(): void {
    this.#rtc?.close();
    this.#rtc = null;
    this.#udp.up = false;
  }

  #chooseTransport(nowMs: number): void {
    const transport = this.#udp.up ? 'udp' : 'ws';
    if (transport === this.transport) return;
    this.transport = transport;
    this.#cause = 'went-quiet';
    this.#downSinceMs = nowMs;
    this.#reopenMs = REOPEN_MS.first;
    this.tell('transport', transport);
  }

  #openRtc(): void {
    this.closeRtc();
    this.#downSinceMs = this.#platform.now();
    const rtc = tryCreateRtc(this.#platform, {
      to: 'server',
      iceServers: [],
      onOpen: () => this.#udp.ask(this.#platform.now()),
      onPacket: (bytes) => {
        const nowMs = this.#platform.now();
        if (this.#udp.receive(bytes, nowMs)) this.#chooseTransport(nowMs);
        else this.#onPacket(bytes, nowMs);
      },
      onClose: () => this.closeRtc(),
    });
    this.#rtc = rtc;
    if (!rtc) {
      this.#cause = 'unsupported';
      return;
    }
    connectToServer(rtc, this.#socket, this.#platform.serverHost).then(
      (answer) => {
        this.#udpAddress = addressOf(answer);
      },
      // The player is told that UDP is blocked, and a new offer is made later.
      () => this.#rtc === rtc && this.closeRtc(),
    );
  }
}

function explain(cause: NoUdp['cause'], address: string | null): string {
  switch (cause) {
    case 'connecting':
      return 'UDP is still connecting.';
    case 'unsupported':
      return 'WebRTC is missing or switched off here, so UDP cannot be used.';
    case 'blocked':
      return address
        ? `Nothing answers on UDP at ${address}. A firewall may block it, or the port is not forwarded.`
        : 'The UDP connection could not be set up.';
    case 'went-quiet':
      return 'UDP went quiet. It is used again as soon as it answers.';
  }
}
