import { isIPv6 } from 'node:net';

/** Who a limit or a ban applies to: an IPv4 address, or the /64 that one IPv6 household can pick addresses from. */
export function networkOf(address: string): string {
  const plain = address.replace(/^::ffff:(?=\d+\.)|%.*$/i, '');
  if (!isIPv6(plain)) return plain;
  const [head, tail = []] = new URL(`http://[${plain}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups.slice(0, 4).join(':')}::/64`;
}
