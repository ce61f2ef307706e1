import type { Server } from 'node:http';
import type { Settings } from '../config/settings.ts';
import { isTrackUpload, MAX_TRACK_BYTES } from '../http/track-upload.ts';
import { type SocketLimit, UPGRADE_COUNTED_MS } from './socket-limit.ts';
import { addressOf, bridgeRequest, type UwsRequest, type UwsResponse } from './uws-bridge.ts';

// Both are optional installs, so the compiler must not look for them, and these are the parts of their types in use.
const PACKAGES: string[] = ['uWebSockets.js', '@colyseus/uwebsockets-transport'];

interface Uws {
  portOf(listener: unknown): number;
  Transport: new (options: object) => { app: UwsApp };
}

interface UwsApp {
  any(pattern: string, handler: (response: UwsResponse, request: UwsRequest) => void): void;
  listen(host: string, port: number, options: number, done: (listener: unknown) => void): void;
  listen(port: number, options: number, done: (listener: unknown) => void): void;
  /** Told of each socket that opens (1) or closes (-1). One that has become a WebSocket is not reported again. */
  filter(handler: (socket: UwsResponse, change: number) => void): void;
  close(): void;
}

/** Without it a second server silently shares the port. */
const EXCLUSIVE_PORT = 1;
/** The least that the library allows, and about what the pings of `ws` take to give up. */
const IDLE_TIMEOUT_S = 8;

export async function loadUws(): Promise<Uws> {
  const library = (await import(PACKAGES[0])).default;
  return { portOf: library.us_socket_local_port, Transport: (await import(PACKAGES[1])).uWebSocketsTransport };
}

/** `http` never listens: it is handed each request that is not a WebSocket's. */
export async function listenOnUws({ portOf, Transport }: Uws, http: Server, settings: Settings, limit: SocketLimit) {
  const { host, port, maxMessageBytes, maxBacklogBytes, maxBodyBytes } = settings;
  const { app } = new Transport({
    maxPayloadLength: maxMessageBytes,
    idleTimeout: IDLE_TIMEOUT_S,
    // Rooms enforce the limit. Past this one the library would drop messages silently.
    maxBackpressure: 2 * maxBacklogBytes,
    closeOnBackpressureLimit: true,
    beforeUpgrade() {
      setTimeout(() => limit.close(), UPGRADE_COUNTED_MS).unref();
    },
  });
  let refusing = false;
  app.filter(countSocket);
  function countSocket(socket: UwsResponse, change: number): void {
    if (change < 0 && !refusing) limit.close();
    if (change < 0 || limit.open(addressOf(socket))) return;
    // The library reports the close from within this call, and the socket was never counted.
    refusing = true;
    socket.close();
    refusing = false;
  }
  app.any('/*', (response, request) => {
    const isTrack = isTrackUpload(request.getCaseSensitiveMethod(), request.getUrl());
    bridgeRequest(http, request, response, isTrack ? MAX_TRACK_BYTES : maxBodyBytes);
  });
  const listener = await new Promise((done) => {
    if (host === null) app.listen(port, EXCLUSIVE_PORT, done);
    else app.listen(host, port, EXCLUSIVE_PORT, done);
  });
  if (!listener) {
    app.close();
    throw Object.assign(new Error(`TCP port ${port} can't be opened.`), { code: 'EADDRINUSE' });
  }
  return { kind: 'uws' as const, port: portOf(listener), close: async () => app.close() };
}
