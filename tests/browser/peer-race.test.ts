import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Chromium calls another browser only from an interface that has a default route. This one leads nowhere. */
const NETWORK = [
  'ip link set lo up',
  'ip link add near type veth peer name far',
  'ip address add 10.77.0.1/24 dev near',
  'ip link set near up',
  'ip link set far up',
  'ip route add default via 10.77.0.2',
];
const RACE = fileURLToPath(new URL('support/peer-race.ts', import.meta.url));
const LIMIT_MS = 200_000;

test(
  'two pages finish a peer-to-peer race, and connect only once the guest has agreed',
  async () => {
    const script = [...NETWORK, 'exec "$@"'].join(' && ');
    const command = ['--map-root-user', '--net', 'sh', '-c', script, 'sh', process.execPath, RACE];
    const { stdout } = await promisify(execFile)('unshare', command, { timeout: LIMIT_MS });
    const { warning, peerCalls, paths, rows, notes, faults } = JSON.parse(stdout);

    expect(warning).toContain('can see your IP address');
    expect(peerCalls[0]).toBe(0);
    expect(peerCalls[1]).toBeGreaterThan(0);
    expect(paths).toEqual([expect.stringMatching(/^Server\s+UDP/), expect.stringMatching(/^Blue\s+direct/)]);
    expect(rows[1]).toEqual(rows[0]);
    const lapTime = expect.stringMatching(/^\d:\d\d\.\d{3}$/);
    expect(rows[0].map(([, , bestLap]) => bestLap)).toEqual([lapTime, lapTime]);
    expect(notes).toContain('Self-reported');
    expect(notes).not.toContain('replay');
    expect(faults).toEqual([]);
  },
  LIMIT_MS + 10_000,
);
