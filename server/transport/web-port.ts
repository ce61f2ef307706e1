// The TCP port: pages and the API for `site`, and WebSockets for Colyseus, on either of two libraries.
import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { WebSocketTransport } from '@colyseus/ws-transport';
import type { Settings } from '../config/settings.ts';
import type { Log } from '../log.ts';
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
  if (settings.websocket === 'ws') return listenOnWs(server, settings);
  const uws = await loadUws().catch((cause) => {
    const why = String(cause.message).split('\n')[0];
    if (settings.websocket === 'uws') {
      throw new Error(`uWebSockets.js does not load (${why}). Install it, or set --websocket to auto or ws.`, {
        cause,
      });
    }
    log.debug({ why }, 'uWebSockets.js does not load');
  });
  return uws ? listenOnUws(uws, server, settings) : listenOnWs(server, settings);
}

async function listenOnWs(server: Server, { host, port, maxMessageBytes }: Settings): Promise<WebPort> {
  const transport = new WebSocketTransport({ server, maxPayload: maxMessageBytes });
  // `closeAllConnections` knows nothing of a socket that was upgraded.
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  // The transport parses the target in an async function that nobody awaits.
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
