import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { DEFAULT_SETTINGS } from '../../../server/config/settings.ts';
import { advertisedHosts } from '../../../server/transport/advertised-hosts.ts';
import { NativeRtcConnection } from '../../../server/transport/native-rtc.ts';
import { cleanOffer } from '../../../server/transport/sdp.ts';
import { UdpListener } from '../../../server/transport/udp-listener.ts';
import { waitFor } from '../rooms/support.ts';

const settings = { ...DEFAULT_SETTINGS, host: '127.0.0.1', udpPort: 0 };

test('the port is held while nobody plays, and is free again after the close', async () => {
  const udpListener = await UdpListener.open(settings);
  const again = () => UdpListener.open({ ...settings, udpPort: udpListener.port });
  await expect(again()).rejects.toMatchObject({ code: 'EADDRINUSE' });
  await udpListener.close();
  await (await again()).close();
});

test('the server sends nothing to an address that an offer merely names', async () => {
  const named = createSocket('udp4');
  let strays = 0;
  await once(named.on('message', () => strays++).bind(0, '127.0.0.1'), 'listening');
  const udpListener = await UdpListener.open(settings);
  const heard = [];
  const quiet = { onOpen() {}, onPacket() {}, onClose() {} };
  const player = new NativeRtcConnection({ ...quiet, to: 'server', iceServers: [] }, { bindAddress: '127.0.0.1' });
  const server = udpListener.accept({ ...quiet, onPacket: (bytes) => heard.push(bytes[0]) });
  const sdp = `${await player.offer()}a=candidate:9 1 UDP 2130706431 127.0.0.1 ${named.address().port} typ host\r\n`;
  const answer = await udpListener.answer(server, { sdp, host: 'localhost' }, '127.0.0.1');
  await player.accept(answer.sdp);
  await player.addCandidate(`candidate:1 1 UDP 1 ${answer.hosts[0]} ${answer.port} typ host`);
  await waitFor(() => player.send(Uint8Array.of(7), false) && heard.length > 0);
  for (const open of [player, server, udpListener, named]) await open.close();
  expect([heard[0], strays]).toEqual([7, 0]);
});

test('an offer keeps only what a data channel needs', () => {
  const fingerprint = `a=fingerprint:sha-256 ${Array(32).fill('AB').join(':')}`;
  const lines = ['m=video 9 RTP/AVP 96', 'a=mid:0', 'a=ice-ufrag:abcd', `a=ice-pwd:${'p'.repeat(22)}`, fingerprint];
  const cleaned = cleanOffer(`${lines.join('\r\n')}\r\n`);
  expect(cleaned).toContain(fingerprint);
  expect(cleaned).not.toContain('video');
  expect(cleanOffer(lines.slice(0, -1).join('\r\n'))).toBeNull();
});

test.each([
  [{}, '192.0.2.7', '192.0.2.99', ['192.0.2.7']],
  [{}, '[2001:db8::7]', '2001:db8::99', ['2001:db8::7']],
  [{ publicHost: '198.51.100.1' }, '192.0.2.7', '192.0.2.99', ['198.51.100.1']],
  [{}, 'localhost', '::ffff:127.0.0.1', ['127.0.0.1', '10.9.0.1']],
  [{}, 'localhost', '::ffff:10.9.0.254', ['127.0.0.1', '10.9.0.1']],
  [{}, 'localhost', '192.0.2.99', ['127.0.0.1']],
  [{ host: '127.0.0.1' }, 'localhost', '127.0.0.1', ['127.0.0.1']],
  [{}, 'chicane.local', '::ffff:10.9.0.20', ['chicane.local', '10.9.0.1']],
  [{}, 'chicane.local', '192.0.2.99', ['chicane.local']],
])('with %j, a page at %s from %s is told of %j', async (given, pageHost, player, hosts) => {
  const interfaces = () => ({ eth0: [{ family: 'IPv4', internal: false, address: '10.9.0.1', cidr: '10.9.0.1/24' }] });
  expect(await advertisedHosts({ host: null, publicHost: null, ...given }, pageHost, player, interfaces)).toEqual(
    hosts,
  );
});
