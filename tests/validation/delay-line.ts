// Real delay and loss for the kernel's own TCP and UDP, where there is no netem. Run it in a network namespace.
//
// socat hands over each IP packet sent to FAR. Its addresses are swapped, which leaves every checksum right, and it
// is handed back later: so every port on NEAR can also be reached at FAR, across a poor network.
import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { Link, PERFECT_LINK } from '../../shared/lab/link.ts';

export const NEAR = '10.77.0.1';
export const FAR = '10.77.0.2';

async function run({ rttMs, jitterMs, lossPct }) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 22 });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const tun = `TUN:${NEAR}/24,iff-no-pi,iff-up,iff-multicast=0`;
  const socat = spawn('socat', [tun, `UDP:127.0.0.1:${socket.address().port}`], { stdio: 'inherit' });
  process.on('disconnect', () => {
    socat.kill();
    process.exit();
  });

  // Each direction of each connection fails by itself, as each path does in the lab.
  const links = new Map();
  // The sizes of the kernel's own IP packets, by their ports: headers, acknowledgements and retransmissions included.
  const counts = {};
  process.on('message', () => process.send(counts));
  socket.on('message', (packet, sender) => {
    if (packet[0] !== 0x45) return;
    const flow = `${packet[9]} ${packet.readUInt32BE(20)}`;
    if (!links.has(flow))
      links.set(flow, new Link({ ...PERFECT_LINK, delayMs: rttMs / 2, jitterMs, lossPct }, links.size << 20));
    const ports = `${packet.readUInt16BE(20)} ${packet.readUInt16BE(22)}`;
    counts[ports] ??= { sent: 0, delivered: 0 };
    counts[ports].sent += packet.length;
    const source = packet.readUInt32BE(12);
    packet.copy(packet, 12, 16, 20);
    packet.writeUInt32BE(source, 16);
    links.get(flow).cross(packet.length, performance.now(), (atMs) => {
      counts[ports].delivered += packet.length;
      setTimeout(
        () => socket.send(packet, sender.port, sender.address),
        Math.max(Math.round(atMs - performance.now()), 0),
      );
    });
  });
}

if (import.meta.main) await run(JSON.parse(process.argv[2]));
