// The least that any Colyseus game over a data channel must do: take each packet in, and send one out 30 times a second.
import { createServer } from 'node:http';
import { Room, Server } from '@colyseus/core';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { UdpListener } from '../../server/transport/udp-listener.ts';
import { Kind, kindOf } from '../../shared/protocol/header.ts';
import { decodeHeartbeat, encodeHeartbeat } from '../../shared/protocol/heartbeat.ts';
import { startPacket, TICK_ORDER } from '../../shared/protocol/packet.ts';
import { PACKET } from '../../shared/room/messages.ts';

export async function startBareServer(settings, snapshotBytes) {
  const udpListener = await UdpListener.open(settings);
  const snapshot = Buffer.alloc(snapshotBytes);

  class BareRoom extends Room {
    channels = new Set();

    onCreate() {
      this.maxClients = 8;
      this.onMessage('offer', (_client, offer) => {
        const onPacket = (bytes) => {
          if (kindOf(bytes) === Kind.heartbeat)
            channel.send(encodeHeartbeat({ ...decodeHeartbeat(bytes), answer: true }), false);
        };
        const channel = udpListener.accept({ onPacket, onClose: () => this.channels.delete(channel) });
        this.channels.add(channel);
        return udpListener.answer(channel, offer, '127.0.0.1');
      });
      this.onMessageBytes(PACKET, () => {});
      this.onMessage('*', () => {});
      let tick = 0;
      this.setTimestep(() => {
        // The players pace their inputs by it.
        tick += 2;
        const header = startPacket(Kind.snapshot, 1);
        header.bits(0, 16);
        header.expGolomb(tick, TICK_ORDER);
        snapshot.set(header.finish());
        for (const channel of this.channels) channel.send(snapshot, false);
      }, 1000 / 30);
      // It has no state, so it needs no timer for patches.
      this.patchRate = null;
    }
  }

  const http = createServer();
  const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
  server.define('bare', BareRoom);
  await server.listen(0, settings.host);
  return `http://${settings.host}:${http.address().port}`;
}
