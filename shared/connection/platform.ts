// All that a connection needs from the browser or from Node. The types are structural, so that neither leaks in.
import type { IceServer, Reservation, SeatRequest } from '../room/messages.ts';

export interface Platform {
  /** The name or address by which the server was reached. */
  readonly serverHost: string;
  /** Milliseconds on a monotonic clock. */
  now(): number;
  /** The wall clock's lead over `now`, which grows while the device sleeps. */
  sleptMs(): number;
  /** Returns what cancels it. */
  after(delayMs: number, run: () => void): () => void;
  /** Posts to `api/seats`, and gives the JSON of the reply whatever its status. */
  requestSeat(request: SeatRequest): Promise<unknown>;
  openSocket(seat: Reservation): Promise<RoomSocket>;
  /** Null where there is no WebRTC, or it is not wanted. */
  readonly createRtc: ((options: RtcOptions) => RtcConnection) | null;
}

/** The part of the Colyseus SDK's `Room` that is used. */
export interface RoomSocket {
  readonly reconnectionToken: string;
  readonly reconnection: { enabled: boolean };
  readonly connection: { readonly isOpen: boolean; close(): void };
  onStateChange(listener: (state: { toJSON(): unknown }) => void): unknown;
  onMessage(type: '*', listener: (type: string | number, message: unknown) => void): unknown;
  onLeave(listener: (closeCode: number) => void): unknown;
  send(type: string, message: unknown): void;
  sendBytes(type: number, bytes: Uint8Array): void;
  request(type: string, message: unknown): Promise<unknown>;
  leave(): Promise<unknown>;
}

/** Both ends make the channels with these ids, so that opening them costs no round trip. */
export const UNRELIABLE_CHANNEL_ID = 0;
export const RELIABLE_CHANNEL_ID = 1;

export interface RtcOptions {
  /** A connection to the server has only the unreliable channel; one to a peer has both. */
  to: 'server' | 'peer';
  iceServers: readonly IceServer[];
  onCandidate?(line: string): void;
  onOpen?(): void;
  onPacket(bytes: Uint8Array): void;
  /** It failed, or the other end closed it. */
  onClose(): void;
}

/** One WebRTC connection. */
export interface RtcConnection {
  offer(): Promise<string>;
  answer(offerSdp: string): Promise<string>;
  accept(answerSdp: string): Promise<void>;
  addCandidate(line: string): Promise<void>;
  /** False if the channel is not open. */
  send(bytes: Uint8Array, reliable: boolean): boolean;
  /** No handler is called after this. */
  close(): void;
}

/** Null if there is no WebRTC, or if a policy or an extension makes it throw. */
export function tryCreateRtc(platform: Platform, options: RtcOptions): RtcConnection | null {
  try {
    return platform.createRtc?.(options) ?? null;
  } catch {
    return null;
  }
}

export function pause(platform: Platform, delayMs: number): Promise<void> {
  return new Promise((resolve) => platform.after(delayMs, resolve));
}

/** Rejects if `work` takes too long; what it then yields after all goes to `discard`. */
export function within<Value>(
  timers: Pick<Platform, 'after'>,
  limitMs: number,
  work: Promise<Value>,
  discard?: (late: Value) => void,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const cancel = timers.after(limitMs, () => {
      reject(new Error(`No answer within ${limitMs} ms`));
      work.then(discard, reject);
    });
    work.then(resolve, reject).finally(cancel);
  });
}
