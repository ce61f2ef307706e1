import { networkOf } from '../../../server/limits/network-of.ts';
import { RateLimit } from '../../../server/limits/rate-limit.ts';

test('an address that has used up its guesses gets them back after a minute', () => {
  let nowMs = 0;
  const limit = new RateLimit(2, () => nowMs);
  limit.count('192.0.2.1');
  expect(limit.isBlocked('192.0.2.1')).toBe(false);
  limit.count('::ffff:192.0.2.1');
  nowMs = 59_999;
  expect([limit.isBlocked('192.0.2.1'), limit.isBlocked('192.0.2.2')]).toEqual([true, false]);
  nowMs = 60_000;
  expect(limit.isBlocked('192.0.2.1')).toBe(false);
});

test.each([
  ['::ffff:192.0.2.1', '192.0.2.1'],
  ['2001:DB8:0:1:2:3:4:5', '2001:db8:0:1::/64'],
  ['2001:db8::1', '2001:db8:0:0::/64'],
  ['fe80::1%eth0', 'fe80:0:0:0::/64'],
  ['::1', '0:0:0:0::/64'],
])('%s counts as %s', (address, network) => {
  expect(networkOf(address)).toBe(network);
});
