// Real delay and loss for the kernel's own TCP and UDP, where there is no netem. Run it in a network namespace.
//
// socat hands over each IP packet sent to FAR. Its addresses are swapped, which leaves every checksum right, and it
// is handed back later: so every port on NEAR can also be reached at FAR, across a poor network.
import { execFileSync, fork, spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Link, PERFECT_LINK } from '../../shared/lab/link.ts';

export const NEAR = '10.77.0.1';
export const FAR = '10.77.0.2';
/** For a server's data channels. Any will do: the namespace is empty. */
export const UDP_PORT = 2568;

const TCP = 6;

/** Starts the line in a process of its own. */
export async function openDelayLine(conditions) {
  if (Object.keys(networkInterfaces()).length > 0)
    throw new Error('The delay line needs a network namespace of its own: start it with `unshare -n`');
  execFileSync('ip', ['link', 'set', 'lo', 'up']);
  execFileSync('socat', ['-V']);
  const child = fork(import.meta.filename, [JSON.stringify(conditions)]);
  const close = () => child.disconnect();
  for (let tries = 0; !networkInterfaces().tun0; await sleep(100)) {
    if (++tries < 200) continue;
    close();
    throw new Error('socat made no TUN device');
  }
  return {
    close,
    setLoss: (lossPct) => child.send({ lossPct }),
    /**
     * The kernel's own IP packets since the last call, with acknowledgements and retransmissions: the bytes that
     * players sent, that reached players, and that the server at `url` sent. `packets` counts those sent, by size.
     */
    async takeTraffic(url) {
      child.send({ serverPorts: [Number(new URL(url).port), UDP_PORT] });
      return (await once(child, 'message'))[0];
    },
  };
}

function sumUp(flows, serverPorts) {
  const traffic = { upBytes: 0, downBytes: 0, serverBytes: 0, packets: {} };
  for (const { protocol, from, to, sizes, deliveredBytes } of flows) {
    const sender = serverPorts.includes(from) ? 'server' : 'up';
    const kind = `${sender} ${protocol}`;
    if (!serverPorts.includes(to)) traffic.downBytes += deliveredBytes;
    for (const [bytes, count] of sizes) {
      traffic[`${sender}Bytes`] += bytes * count;
      traffic.packets[kind] ??= {};
      traffic.packets[kind][bytes] = (traffic.packets[kind][bytes] ?? 0) + count;
    }
  }
  return traffic;
}

async function run({ rttMs, jitterMs, lossPct }) {
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 22 });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const tun = `TUN:${NEAR}/24,iff-no-pi,iff-up,iff-multicast=0`;
  const socat = spawn('socat', [tun, `UDP:127.0.0.1:${socket.address().port}`], { stdio: 'inherit' });
  process.on('disconnect', () => {
    socat.kill();
    process.exit();
  });

  const spec = { ...PERFECT_LINK, delayMs: rttMs / 2, jitterMs, lossPct };
  // Each direction of each connection fails by itself, as each path does in the lab.
  const flows = new Map();
  let sinceMs = performance.now();
  process.on('message', ({ serverPorts, ...change }) => {
    Object.assign(spec, change);
    if (!serverPorts) return;
    process.send({ ...sumUp(flows.values(), serverPorts), seconds: (performance.now() - sinceMs) / 1000 });
    sinceMs = performance.now();
    for (const flow of flows.values()) Object.assign(flow, { sizes: new Map(), deliveredBytes: 0 });
  });
  socket.on('message', (packet, sender) => {
    if (packet[0] !== 0x45) return;
    const key = `${packet[9]} ${packet.readUInt32BE(20)}`;
    const flow = flows.get(key) ?? {
      link: new Link(spec, flows.size << 20),
      protocol: packet[9] === TCP ? 'tcp' : 'udp',
      from: packet.readUInt16BE(20),
      to: packet.readUInt16BE(22),
      sizes: new Map(),
      deliveredBytes: 0,
    };
    flows.set(key, flow);
    flow.sizes.set(packet.length, (flow.sizes.get(packet.length) ?? 0) + 1);
    const source = packet.readUInt32BE(12);
    packet.copy(packet, 12, 16, 20);
    packet.writeUInt32BE(source, 16);
    flow.link.cross(packet.length, performance.now(), (atMs) => {
      flow.deliveredBytes += packet.length;
      setTimeout(
        () => socket.send(packet, sender.port, sender.address),
        Math.max(Math.round(atMs - performance.now()), 0),
      );
    });
  });
}

if (import.meta.main) await run(JSON.parse(process.argv[2]));
