// Hosts in network namespaces of their own, with a real and different delay between each two. Run it in a namespace.
//
// As in tests/validation/delay-line.ts, socat hands over each IP packet that leaves a host's TUN device. Here it is
// handed, later, to the device of the host that it is addressed to. Host 0 is the namespace that this runs in.
import { execFile, spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

export const addressOf = (host) => `10.78.0.${host + 1}`;

const ROUTER_PORT = 7000;
const portOf = (host) => ROUTER_PORT + 1 + host;
const sh = (script, ...prefix) => {
  const [command, ...words] = [...prefix, 'sh', '-c', script];
  return promisify(execFile)(command, words);
};

/** Returns the id of a process in the host's namespace. */
async function addHost(host, children) {
  const device = `host${host}`;
  const udp = `UDP:127.0.0.1:${ROUTER_PORT},bind=127.0.0.1:${portOf(host)}`;
  children.push(spawn('socat', [`TUN,tun-name=${device},iff-no-pi`, udp], { stdio: 'inherit' }));
  for (let tries = 0; !(await sh(`ip link show ${device}`).catch(() => null)); await sleep(100)) {
    if (++tries > 300) throw new Error('socat made no TUN device');
  }
  const bringUp = `ip address add ${addressOf(host)}/24 dev ${device} && ip link set ${device} up multicast off`;
  if (host === 0) return sh(bringUp).then(() => process.pid);

  const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo && exec cat']);
  children.push(holder);
  await once(holder.stdout, 'data');
  await sh(`ip link set ${device} netns ${holder.pid}`);
  // Chromium connects to another browser only from an interface that has a default route.
  await sh(
    `ip link set lo up && ${bringUp} && ip route add default dev ${device}`,
    'nsenter',
    '-n',
    '-t',
    `${holder.pid}`,
  );
  return holder.pid;
}

/** `rttsMs` is by two hosts, and null where nothing gets through. A message from the parent replaces it. */
async function route(rttsMs) {
  const children = [];
  process.on('exit', () => children.map((child) => child.kill()));
  process.on('disconnect', () => process.exit());
  process.on('message', (changed) => Object.assign(rttsMs, changed));
  const socket = createSocket({ type: 'udp4', recvBufferSize: 1 << 22 });
  await once(socket.bind(ROUTER_PORT, '127.0.0.1'), 'listening');
  socket.on('message', (packet, sender) => {
    const to = rttsMs.findIndex((_, host) => addressOf(host) === packet.subarray(16, 20).join('.'));
    const rttMs = packet[0] === 0x45 && rttsMs[sender.port - portOf(0)][to];
    if (rttMs) setTimeout(() => socket.send(packet, portOf(to), '127.0.0.1'), rttMs / 2);
  });
  process.send(await Promise.all(rttsMs.map((_, host) => addHost(host, children))));
}

if (import.meta.main) await route(JSON.parse(process.argv[2]));
