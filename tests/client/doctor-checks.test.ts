import { findings, verdict } from '../../client/doctor/checks.ts';
import { Refusal } from '../../shared/room/refusal.ts';

const page = { visitor: '198.51.100.1', port: 2567, udpPort: 2568, publicUrl: 'http://race.example:2567' };
const advertised = { hosts: ['203.0.113.7'], port: 4000, configured: true };
const good = { rttMs: 20, lossPct: 0 };
const healthy = { page, pageUrl: page.publicUrl, publicLink: 'works', webSocket: good, advertised, udp: good };
const noSocket = (reason) => ({ webSocket: new Refusal(reason), advertised: null, udp: null });
const onLan = { pageUrl: 'http://192.168.0.9:2567' };
const onHost = { pageUrl: 'http://localhost:2567' };
const facts = (changes) => ({ page: { ...page, ...changes } });
const blockedAt = (host) => ({ udp: 'blocked', advertised: { ...advertised, hosts: [host] } });

test('a healthy server passes all seven checks, but only once the last is in', () => {
  expect(Object.values(findings(healthy)).map(({ state }) => state)).toEqual(Array(7).fill('pass'));
  expect(verdict(findings(healthy)).state).toBe('pass');
  expect(verdict(findings({ ...healthy, udp: null })).state).toBe('waiting');
});

test.each([
  ['Page', 'CHICANE_PATH_PREFIX', 'fail', { page: new Error('404'), webSocket: null, udp: null }],
  ['Page', 'CHICANE_TRUSTED_PROXY=198.51.100.1', 'warn', { page: { ...page, untrustedProxy: true } }],
  ['WebSocket', '`Upgrade`', 'fail', noSocket('no-websocket')],
  ['WebSocket', 'CHICANE_REDIS_URL', 'fail', { ...noSocket('unavailable'), page: { ...page, redisDown: true } }],
  ['Advertised address', 'CHICANE_PUBLIC_HOST', 'warn', blockedAt('172.18.0.2')],
  ['Advertised address', 'CHICANE_PUBLIC_HOST', 'warn', { ...blockedAt('127.0.0.1'), ...onLan }],
  [
    'UDP',
    "Open UDP port 4000 in the firewall, and forward it to the server's UDP port 2568",
    'warn',
    { udp: 'blocked' },
  ],
  ['UDP', 'Open UDP port', 'warn', { udp: { rttMs: null, lossPct: 100 } }],
  ['UDP', 'switch WebRTC on', 'warn', { udp: 'unsupported', advertised: null }],
  ['WebSocket', 'cuts WebSockets', 'fail', noSocket('lost')],
  ['Page', 'Docker Desktop', 'warn', facts({ sharedAddress: true })],
  ['Page', 'on another device', 'warn', { ...facts({ sharedAddress: true }), ...onHost }],
  ['Page', 'TCP_BIND=127.0.0.1', 'warn', facts({ skippedProxy: true })],
  ['Other players', 'Unset `CHICANE_HOST`', 'warn', facts({ loopbackOnly: true })],
  ['Other players', 'CHICANE_PUBLIC_PORT=8080', 'warn', { pageUrl: 'http://race.example:8080', publicLink: 'fails' }],
  ['Other players', 'CHICANE_PUBLIC_PORT=443', 'warn', { pageUrl: 'https://race.example', publicLink: 'untried' }],
  ['Other players', 'correct `CHICANE_PUBLIC_HOST`', 'warn', { ...onLan, publicLink: 'fails' }],
  ['Other players', "the machine's address", 'warn', { ...onHost, ...facts({ publicUrl: onHost.pageUrl }) }],
  ['Advertised address', 'has changed', 'warn', { ...onLan, udp: 'blocked', publicLink: 'fails' }],
  ['Round trip', 'CHICANE_LAG_LIMIT_MS', 'warn', { udp: { rttMs: 300, lossPct: 0 } }],
  ['Loss', 'CHICANE_SNAPSHOT_HZ', 'warn', { udp: { rttMs: 20, lossPct: 12 } }],
])('%s advises %s', (check, advice, overall, trouble) => {
  const all = findings({ ...healthy, ...trouble });
  expect(all[check].fix).toContain(advice);
  expect(verdict(all).state).toBe(overall);
});

test('a private address is not blamed when the page came from one too', () => {
  const all = findings({ ...healthy, ...blockedAt('192.168.0.9'), ...onLan });
  expect([all['Advertised address'].state, all.UDP.state]).toEqual(['pass', 'fail']);
});

test.each([
  ['the WebSocket dropped', noSocket('lost'), 'cuts WebSockets'],
  [
    'the public port is wrong',
    { answersAt: { hosts: advertised.hosts, port: 2568 } },
    'Unset `CHICANE_PUBLIC_UDP_PORT`',
  ],
  ['the public host is stale', { answersAt: { hosts: ['203.0.113.8'], port: 2568 } }, 'correct `CHICANE_PUBLIC_HOST`'],
  ['the server is on loopback', facts({ loopbackOnly: true }), 'Unset `CHICANE_HOST`'],
  ['Firefox is on the Docker host', { ...blockedAt('127.0.0.1'), ...onHost, isFirefox: true }, 'Firefox sends no'],
  ['Chrome is on the Docker host', { ...blockedAt('127.0.0.1'), ...onHost }, '-p 4000:2568/udp'],
])('the firewall is not blamed when %s', (_, trouble, advice) => {
  const fixes = Object.values(findings({ ...healthy, udp: 'blocked', ...trouble })).map(({ fix }) => fix);
  expect(fixes.join()).toContain(advice);
  expect(fixes.join()).not.toContain('firewall');
});

test("an HTTP link that a CDN's HTTPS page could not try is neither passed nor blamed", () => {
  const all = findings({ ...healthy, pageUrl: 'https://cdn.example', publicLink: 'untried' });
  expect(all['Other players'].state).toBe('skipped');
});
