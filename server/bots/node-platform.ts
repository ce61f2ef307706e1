import { Client } from '@colyseus/sdk';
import type { Platform } from '../../shared/connection/platform.ts';
import { NativeRtcConnection } from '../transport/native-rtc.ts';
import { NODE_TIMERS } from '../transport/node-timers.ts';

/** Node's sockets, timers and clock, as a connection wants them. `url` is the server's link, with no trailing slash. */
export function nodePlatform(url: string): Platform {
  const colyseus = new Client(url);
  const { hostname } = new URL(url);
  // A player whose server is on loopback sends nothing anywhere else.
  const config = hostname === 'localhost' || hostname.startsWith('127.') ? { bindAddress: '127.0.0.1' } : {};
  return {
    ...NODE_TIMERS,
    sleptMs: () => Date.now() - performance.now(),
    serverHost: hostname,
    async requestSeat(request) {
      const headers = { 'content-type': 'application/json' };
      const response = await fetch(`${url}/api/seats`, { method: 'POST', headers, body: JSON.stringify(request) });
      return response.json();
    },
    openSocket: (seat) => colyseus.consumeSeatReservation(seat),
    createRtc: (options) => new NativeRtcConnection(options, config),
  };
}
