// A WebRTC connection in Node, for both ends: the server's UDP port and the headless players.
import { cleanup, type DataChannel, PeerConnection, type RtcConfig, setSctpSettings } from 'node-datachannel';
import {
  RELIABLE_CHANNEL_ID,
  type RtcConnection,
  type RtcOptions,
  UNRELIABLE_CHANNEL_ID,
} from '../../shared/connection/platform.ts';
import type { IceServer } from '../../shared/room/messages.ts';

// A delayed SACK waits this long to piggyback on a data packet. The library's own 20 ms is less than the gap between a
// race's packets, so most would travel alone, at nearly the bytes and the CPU of a snapshot.
setSctpSettings({ delayedSackTime: 50 });

const EXIT_GRACE_MS = 2000;

/** For a command that is about to end. The library now and then keeps a closed channel's callback, and so the process. */
export function shutDownRtc(): void {
  cleanup();
  setTimeout(process.exit, EXIT_GRACE_MS).unref();
}

export type NativeConfig = Omit<RtcConfig, 'iceServers'>;

/** The handlers in `options` are called from native code, where a throw aborts the process. */
export class NativeRtcConnection implements RtcConnection {
  readonly #connection: PeerConnection;
  readonly #channels: DataChannel[] = [];
  #mid = '0';
  /** Null once closed. The library now and then keeps a closed channel's callback, which must not keep a whole room. */
  #handlers: RtcOptions | null;

  constructor(options: RtcOptions, config: NativeConfig) {
    const { to, iceServers } = options;
    this.#handlers = options;
    const connection = new PeerConnection('', {
      ...config,
      iceServers: iceServers.map(urlOf),
      disableAutoNegotiation: true,
    });
    const unreliable = { negotiated: true, id: UNRELIABLE_CHANNEL_ID, unordered: true, maxRetransmits: 0 };
    this.#connection = connection;
    this.#channels.push(connection.createDataChannel('unreliable', unreliable));
    if (to === 'peer')
      this.#channels.push(connection.createDataChannel('reliable', { negotiated: true, id: RELIABLE_CHANNEL_ID }));

    const ended = () => this.#handlers?.onClose();
    for (const channel of this.#channels) {
      channel.onMessage((message) => Buffer.isBuffer(message) && this.#handlers?.onPacket(message));
      channel.onClosed(ended);
    }
    // Each callback is a handle that libuv scans at every wake-up, so only those that are wanted are set.
    if (options.onOpen) this.#channels[0].onOpen(() => this.#handlers?.onOpen?.());
    if (options.onCandidate)
      connection.onLocalCandidate((line) => this.#handlers?.onCandidate?.(line.replace(/^a=/, '')));
    connection.onStateChange((state) => (state === 'failed' || state === 'closed') && ended());
    // Nobody would read a channel that the other end adds, and its messages would pile up.
    connection.onDataChannel((extra) => {
      // The library frees a channel only once it has told someone of the close.
      extra.onClosed(ended);
      extra.close();
      ended();
    });
  }

  async offer(): Promise<string> {
    return this.#describe('offer');
  }

  async answer(offerSdp: string): Promise<string> {
    this.#mid = /^a=mid:(\S+)/m.exec(offerSdp)?.[1] ?? this.#mid;
    this.#connection.setRemoteDescription(offerSdp, 'offer');
    return this.#describe('answer');
  }

  async accept(answerSdp: string): Promise<void> {
    this.#connection.setRemoteDescription(answerSdp, 'answer');
  }

  async addCandidate(line: string): Promise<void> {
    this.#connection.addRemoteCandidate(line, this.#mid);
  }

  send(bytes: Uint8Array, reliable: boolean): boolean {
    if (!this.#handlers) return false;
    try {
      // A small array lives on V8's heap, and native code would have it moved off. A pooled copy costs less.
      this.#channels[reliable ? RELIABLE_CHANNEL_ID : UNRELIABLE_CHANNEL_ID].sendMessageBinary(Buffer.from(bytes));
      return true;
    } catch {
      // The channel is not open. Checking first would race with the library's thread, which closes it.
      return false;
    }
  }

  /** What has been sent and did not fit in the library's own buffer of one megabyte. */
  get backlogBytes(): number {
    return this.#handlers ? this.#channels.reduce((bytes, channel) => bytes + channel.bufferedAmount(), 0) : 0;
  }

  close(): void {
    if (!this.#handlers) return;
    this.#handlers = null;
    // In this order, or the channels leak.
    for (const channel of this.#channels) channel.close();
    this.#connection.close();
  }

  #describe(type: 'offer' | 'answer'): string {
    this.#connection.setLocalDescription(type);
    return this.#connection.localDescription()?.sdp ?? '';
  }
}

function urlOf({ urls, username, credential = '' }: IceServer): string {
  return username
    ? urls.replace(':', () => `:${encodeURIComponent(username)}:${encodeURIComponent(credential)}@`)
    : urls;
}
