// The TCP port: pages and the API for `site`, and WebSockets for Colyseus, on either of two libraries.
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { WebSocketTransport } from '@colyseus/ws-transport';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
import { SocketLimit, UPGRADE_COUNTED_MS } from './socket-limit.ts';
import { listenOnUws, loadUws } from './uws-port.ts';

export interface WebPort {
  kind: 'uws' | 'ws';
  port: number;
  /** Cuts whatever is still connected. */
  close(): Promise<void>;
}

/** No request is large, so one that takes this long to arrive is only holding a socket. */
const REQUEST_LIMITS = { headersTimeout: 10_000, requestTimeout: 15_000, connectionsCheckingInterval: 5000 };

/** `auto` takes uWebSockets.js if it loads: its binary needs a newer C library than many systems have. */
export async function openWebPort(settings: Settings, log: Log, site: RequestListener): Promise<WebPort> {
  const server = createServer(REQUEST_LIMITS, site);
  const limit = new SocketLimit(settings, log);
  if (settings.websocket === 'ws') return listenOnWs(server, settings, limit);
  const uws = await loadUws().catch((cause) => {
    const why = String(cause.message).split('\n')[0];
    if (settings.websocket === 'uws') {
      throw new Error(`uWebSockets.js does not load (${why}). Install it, or set --websocket to auto or ws.`, {
        cause,
      });
    }
    log.debug({ why }, 'uWebSockets.js does not load');
  });
  return uws ? listenOnUws(uws, server, settings, limit) : listenOnWs(server, settings, limit);
}

async function listenOnWs(
  server: Server,
  { host, port, maxMessageBytes }: Settings,
  limit: SocketLimit,
): Promise<WebPort> {
  // A WebSocket that was turned away, and does not answer the close, must be gone before it stops being counted.
  const options = { server, maxPayload: maxMessageBytes, closeTimeout: UPGRADE_COUNTED_MS - 1000 };
  const transport = new WebSocketTransport(options);
  // `closeAllConnections` knows nothing of a socket that was upgraded.
  const sockets = new Set<Socket>();
  const counted = new Map<Socket, string>();
  const release = (socket: Socket) => {
    const address = counted.get(socket);
    if (counted.delete(socket)) limit.close(address);
  };
  server.on('connection', (socket) => {
    const address = socket.remoteAddress;
    if (address === undefined || !limit.open(address)) return void socket.destroy();
    counted.set(socket, address);
    sockets.add(socket);
    socket.once('close', () => {
      sockets.delete(socket);
      release(socket);
    });
  });
  server.on('upgrade', ({ socket }) => {
    const timer = setTimeout(release, UPGRADE_COUNTED_MS, socket).unref();
    socket.once('close', () => clearTimeout(timer));
  });
  // Colyseus parses the URL in an async function that nobody awaits, so a bad one would be an unhandled rejection.
  server.prependListener('upgrade', (request) => {
    if (!URL.canParse(`ws://server${request.url}`)) request.url = '/';
  });
  await once(server.listen(port, host ?? undefined), 'listening');
  return {
    kind: 'ws',
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server, 'close');
      transport.shutdown();
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
