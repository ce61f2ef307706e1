import { findings, verdict } from '../../client/doctor/checks.ts';
import { Refusal } from '../../shared/room/refusal.ts';

const page = { visitor: '198.51.100.1', untrustedProxy: false, port: 2567, udpPort: 2568, redisDown: false };
const advertised = { hosts: ['203.0.113.7'], port: 4000, configured: true };
const good = { rttMs: 20, lossPct: 0 };
const healthy = { page, pageHost: 'race.example', webSocket: good, advertised, udp: good };
const noSocket = (reason) => ({ webSocket: new Refusal(reason), advertised: null, udp: null });
const blockedAt = (host) => ({ udp: 'blocked', advertised: { ...advertised, hosts: [host] } });

test('a healthy server passes all six checks, but only once the last is in', () => {
  expect(Object.values(findings(healthy)).map(({ state }) => state)).toEqual(Array(6).fill('pass'));
  expect(verdict(findings(healthy)).state).toBe('pass');
  expect(verdict(findings({ ...healthy, udp: null })).state).toBe('waiting');
});

test.each([
  ['Page', 'CHICANE_PATH_PREFIX', 'fail', { page: new Error('404'), webSocket: null, udp: null }],
  ['Page', 'CHICANE_TRUSTED_PROXY=198.51.100.1', 'warn', { page: { ...page, untrustedProxy: true } }],
  ['WebSocket', '`Upgrade`', 'fail', noSocket('no-websocket')],
  ['WebSocket', 'CHICANE_REDIS_URL', 'fail', { ...noSocket('unavailable'), page: { ...page, redisDown: true } }],
  ['Advertised address', 'CHICANE_PUBLIC_HOST', 'warn', blockedAt('172.18.0.2')],
  ['Advertised address', 'CHICANE_PUBLIC_HOST', 'warn', { ...blockedAt('127.0.0.1'), pageHost: '192.168.0.9' }],
  [
    'UDP',
    "Open UDP port 4000 in the firewall, and forward it to the server's UDP port 2568",
    'warn',
    { udp: 'blocked' },
  ],
  ['UDP', 'Open UDP port', 'warn', { udp: { rttMs: null, lossPct: 100 } }],
  ['UDP', 'switch WebRTC on', 'warn', { udp: 'unsupported', advertised: null }],
  ['Round trip', 'CHICANE_LAG_LIMIT_MS', 'warn', { udp: { rttMs: 300, lossPct: 0 } }],
  ['Loss', 'CHICANE_SNAPSHOT_HZ', 'warn', { udp: { rttMs: 20, lossPct: 12 } }],
])('%s advises %s', (check, advice, overall, trouble) => {
  const all = findings({ ...healthy, ...trouble });
  expect(all[check].fix).toContain(advice);
  expect(verdict(all).state).toBe(overall);
});

test('a private address is not blamed when the page came from one too', () => {
  const all = findings({ ...healthy, ...blockedAt('192.168.0.9'), pageHost: '192.168.0.9' });
  expect([all['Advertised address'].state, all.UDP.state]).toEqual(['pass', 'fail']);
});
