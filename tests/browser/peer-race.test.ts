import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** Chromium connects to another browser only from an interface that has a default route. This one leads nowhere. */
const NETWORK = [
  'ip link set lo up',
  'ip link add near type veth peer name far',
  'ip address add 10.77.0.1/24 dev near',
  'ip link set near up',
  'ip link set far up',
  'ip route add default via 10.77.0.2',
];
const RACE = fileURLToPath(new URL('support/peer-race.ts', import.meta.url));
const TIMEOUT_MS = 200_000;

test(
  'three pages connect directly once the guest has agreed, and two finish after the clock master leaves',
  async () => {
    const script = [...NETWORK, 'exec "$@"'].join(' && ');
    const command = ['--map-root-user', '--net', 'sh', '-c', script, 'sh', process.execPath, RACE];
    const { stdout } = await promisify(execFile)('unshare', command, { timeout: TIMEOUT_MS });
    const { warning, peerConnections, paths, clockShiftsMs, rows, notes, faults } = JSON.parse(stdout);

    expect(warning).toContain('can see your IP address');
    expect(peerConnections[0]).toBe(0);
    expect(peerConnections[1]).toBeGreaterThan(0);
    const direct = expect.stringMatching(/^(Red|Blue|Green)\s+direct/);
    expect(paths).toEqual([expect.stringMatching(/^Server\s+UDP/), direct, direct]);
    for (const shiftMs of clockShiftsMs) expect(Math.abs(shiftMs)).toBeLessThan(250);
    expect(rows[1]).toEqual(rows[0]);
    const times = rows[0].map((cells) => cells.at(-1));
    expect(times).toEqual([/^\d:\d\d\.\d{3}$/, /^\+?[\d:.]+$/, /left/i].map((time) => expect.stringMatching(time)));
    expect(notes).toContain('Self-reported');
    expect(notes).not.toContain('replay');
    expect(faults).toEqual([]);
  },
  TIMEOUT_MS + 10_000,
);
