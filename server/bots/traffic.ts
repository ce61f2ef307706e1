import type { Platform } from '../../shared/connection/platform.ts';
import { PACKET, type Transport } from '../../shared/room/messages.ts';

/** A player's binary packets, and the bytes of their payloads. `udp` is every data channel, a peer's included. */
export type Traffic = Record<'up' | 'down', Record<Transport, { packets: number; bytes: number }>>;

export function noTraffic(): Traffic {
  const way = () => ({ udp: { packets: 0, bytes: 0 }, ws: { packets: 0, bytes: 0 } });
  return { up: way(), down: way() };
}

/** The same platform, with all that passes through its sockets added to `traffic`. */
export function counting(platform: Platform, traffic: Traffic): Platform {
  const { createRtc } = platform;
  const count = (sum: Traffic['up'][Transport], bytes: Uint8Array) => {
    sum.packets++;
    sum.bytes += bytes.length;
  };
  return {
    ...platform,
    async openSocket(seat) {
      const socket = await platform.openSocket(seat);
      const sendBytes = socket.sendBytes.bind(socket);
      socket.onMessage('*', (type, message) => type === PACKET && count(traffic.down.ws, message as Uint8Array));
      socket.sendBytes = (type, bytes) => {
        count(traffic.up.ws, bytes);
        sendBytes(type, bytes);
      };
      return socket;
    },
    createRtc:
      createRtc &&
      ((options) => {
        const rtc = createRtc({
          ...options,
          onPacket(bytes) {
            count(traffic.down.udp, bytes);
            options.onPacket(bytes);
          },
        });
        const send = rtc.send.bind(rtc);
        rtc.send = (bytes, reliable) => {
          count(traffic.up.udp, bytes);
          return send(bytes, reliable);
        };
        return rtc;
      }),
  };
}
