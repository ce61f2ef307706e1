import { linkOfPings, parsePingLog } from '../../../shared/lab/inputs/ping-log.ts';

const unix = (seq, ms) => `64 bytes from 192.0.2.1: icmp_seq=${seq} ttl=55 time=${ms} ms\n`;
const windows = (ms) => `Reply from 192.0.2.1: bytes=32 time=${ms}ms TTL=55\n`;
const LINUX = `PING 192.0.2.1 (192.0.2.1) 56(84) bytes of data.\n${unix(1, 41)}${unix(2, 45)}${unix(4, 43)}`;
const WINDOWS = `Pinging 192.0.2.1 with 32 bytes of data:\n${windows(41)}${windows(45)}Request timed out.\n${windows(43)}`;

test.each([
  ['Linux, cut short', LINUX],
  [
    'Linux, with a duplicate and its summary',
    `${LINUX}${unix(4, '50').trim()} (DUP!)
4 packets transmitted, 3 received, +1 duplicates, 25% packet loss, time 3004ms
rtt min/avg/max/mdev = 41.000/43.000/45.000/1.633 ms`,
  ],
  ['Linux, whose first ping was lost', `PING a (192.0.2.1)\n${unix(2, 41)}${unix(3, 45)}${unix(4, 43)}`],
  ['an excerpt whose numbers wrap', unix(65_534, 41) + unix(65_535, 45) + unix(1, 43)],
  ['two runs', `PING a (a)\n${unix(1, 41)}PING a (a)\n${unix(1, 45)}${unix(3, 43)}`],
  [
    'macOS, whose last ping was lost',
    `PING 192.0.2.1 (192.0.2.1): 56 data bytes\n${unix(0, '41.000')}${unix(1, 45)}${unix(2, 43)}Request timeout for icmp_seq 3`,
  ],
  ['Windows, cut short', WINDOWS],
  [
    'Windows, which counts "unreachable" as received',
    `${WINDOWS.replace('Request timed out', 'Reply from 192.0.2.9: Destination host unreachable')}
    Packets: Sent = 4, Received = 4, Lost = 0 (0% loss),
    Minimum = 41ms, Maximum = 45ms, Average = 43ms`,
  ],
  [
    'Windows in German',
    `${[41, 45, 43].map((ms) => `Antwort von 192.0.2.1: Bytes=32 Zeit=${ms}ms TTL=55`).join('\n')}
Zeitüberschreitung der Anforderung.
    Pakete: Gesendet = 4, Empfangen = 3, Verloren = 1
    Minimum = 41ms, Maximum = 45ms, Mittelwert = 43ms`,
  ],
])('a log is read: %s', (_system, text) =>
  expect(parsePingLog(text, 'log')).toEqual({ rttsMs: [41, 45, 43], sent: 4, lost: 1 }),
);

test('"under a millisecond" is half of one', () => {
  expect(parsePingLog('Reply from ::1: time<1ms', 'log').rttsMs).toEqual([0.5]);
});

test('the two directions of its link add up to the log', () => {
  const { delayMs, lossPct, jitterSamplesMs } = linkOfPings(parsePingLog(LINUX, 'log'));
  expect(2 * delayMs).toBe(43);
  expect((1 - lossPct / 100) ** 2).toBeCloseTo(0.75);
  expect(2 * jitterSamplesMs.reduce((sum, ms) => sum + ms * ms, 0)).toBeCloseTo(2 * 2 + 2 * 2);
});

test.each([
  ['Request timed out.\n', /^log holds no reply/],
  [unix(1, 5000), /over the limit of 2000 ms/],
  [unix(1, 40) + unix(100, 40), /lost 98 of 100 pings/],
])('%j is refused', (text, message) => expect(() => parsePingLog(text, 'log')).toThrow(message));
