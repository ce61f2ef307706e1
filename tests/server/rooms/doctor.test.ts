// The connection check against a real server, through a hop that fails.
import { diagnose, leadsToServer } from '../../../shared/connection/doctor.ts';
import { freePort } from '../../support/processes.ts';
import { platformOf, startRooms, tcpHop } from './support.ts';

let server;
beforeAll(async () => {
  // A public host that is no longer this server's. Nothing listens on that loopback address.
  server = await startRooms({ publicHost: '127.0.0.2' });
});
afterAll(() => server.stop());

test.concurrent.each([
  ['is cut as soon as it opens', 'cut', 'at once'],
  ['falls silent as soon as it opens', 'freeze', 'at once'],
  ['is cut before UDP is set up', 'cut', 'after its own step'],
])('a WebSocket that %s is found to be lost, and UDP is not judged', async (_, fault, when) => {
  const hop = await tcpHop(server.port);
  const platform = platformOf(hop.url, { udp: true });
  async function openSocket(seat) {
    const socket = await platform.openSocket(seat);
    if (when === 'at once') hop[fault]();
    return socket;
  }
  const diagnosis = await diagnose({ ...platform, openSocket }, hop[fault]).finally(hop.close);
  expect(diagnosis).toMatchObject({ webSocket: { reason: 'lost' }, udp: null });
});

test.concurrent('a UDP port that is not at the public host is found at the host of the page', async () => {
  expect(await diagnose(platformOf(server.url, { udp: true }), undefined, server.udpPort)).toMatchObject({
    advertised: { hosts: ['127.0.0.2'] },
    udp: 'blocked',
    answersAt: { hosts: ['127.0.0.1'], port: server.udpPort },
  });
});

test.concurrent('a link leads to the server through a port mapping, but not at a closed port', async () => {
  const hop = await tcpHop(server.port);
  const tryLink = (url) => leadsToServer(platformOf(server.url), platformOf(url));
  expect([await tryLink(hop.url), await tryLink(`http://127.0.0.1:${await freePort()}`)]).toEqual([true, false]);
  hop.close();
});
