// Two ends of a mesh on real data channels, with this file in the place of the room.
import { nodePlatform } from '../../../server/bots/node-platform.ts';
import { Mesh } from '../../../shared/connection/mesh.ts';
import { decodeRelay } from '../../../shared/protocol/relay.ts';
import { waitFor } from '../rooms/support.ts';

let meshes;
let heard;
let relayed;

beforeEach(() => {
  [heard, relayed] = [[], []];
  meshes = [0, 1].map((address) => {
    const wiring = {
      signal: (signal) => meshes[signal.peer].receiveSignal({ ...signal, peer: address }),
      relay: (bytes) => relayed.push(decodeRelay(1, bytes)),
      onPacket: (from, bytes) => heard.push([from, bytes.length]),
    };
    return new Mesh(nodePlatform('http://127.0.0.1'), 1, { address, peers: [1 - address], iceServers: [] }, wiring);
  });
});
afterEach(() => {
  for (const mesh of meshes) mesh.close();
});

const untilBoth = (path, timeoutMs?) =>
  waitFor(() => {
    for (const mesh of meshes) mesh.check(performance.now());
    return meshes.every(({ paths }) => paths[0].path === path);
  }, timeoutMs);

test('packets go through the relay until the direct path opens, and then on both of its channels', async () => {
  meshes[0].send(1, Uint8Array.of(7), true);
  await untilBoth('direct');
  meshes[0].send(1, new Uint8Array(5), true);
  // Telemetry has no header, so it may begin like a heartbeat.
  meshes[1].send(0, Uint8Array.of(0x80, ...new Uint8Array(31)), false);
  await waitFor(() => heard.length === 2);
  expect(heard.sort()).toEqual([
    [0, 5],
    [1, 32],
  ]);
  expect(relayed).toEqual([{ peer: 1, reliable: true, payload: Uint8Array.of(7) }]);
});

test('a connection that is started afresh while its answer is on the way still opens, sooner than the 15 s reopen interval', async () => {
  await new Promise(setImmediate);
  meshes[0].add(1);
  await untilBoth('direct', 14_000);
  expect(meshes[1].paths).toEqual([{ address: 0, path: 'direct' }]);
});

test.each([
  ['too large', 1, 50_000],
  ['too many', 10_000, 10],
])('a peer whose packets are %s is left to the relay', async (_, count, length) => {
  await untilBoth('direct');
  for (let sent = 0; sent < count; sent++) meshes[0].send(1, new Uint8Array(length), true);
  await waitFor(() => meshes[1].paths[0].path === 'relayed');
  expect(heard.length).toBeLessThan(count);
});

test('an attempt that fails outright is repeated, sooner than the 15 s reopen interval', async () => {
  const { receiveSignal } = Mesh.prototype;
  const spoiltUntilMs = performance.now() + 800;
  let spoilt = 0;
  meshes[0].receiveSignal = (signal) => {
    const isSpoilt = performance.now() < spoiltUntilMs;
    spoilt += isSpoilt && signal.kind === 'answer';
    receiveSignal.call(meshes[0], isSpoilt ? { ...signal, text: 'not a description' } : signal);
  };
  for (const [address, mesh] of meshes.entries()) mesh.add(1 - address);
  await untilBoth('direct', 14_000);
  expect(spoilt).toBeGreaterThan(0);
});
