// Mutated inputs through our own parsers. A parser may refuse with its own error class; any other throw is a fault.

import { planComparison } from '../../shared/lab/comparison/plan.ts';
import { InputError } from '../../shared/lab/inputs/input-error.ts';
import { linkOfPings, parsePingLog } from '../../shared/lab/inputs/ping-log.ts';
import { parseScenario } from '../../shared/lab/inputs/scenario-text.ts';
import { parseTrace } from '../../shared/lab/inputs/trace.ts';
import { Link, PERFECT_LINK } from '../../shared/lab/link.ts';
import { Random } from '../../shared/math/random.ts';
import { SERVER } from '../../shared/net/outgoing.ts';
import { checksum } from '../../shared/protocol/checksum.ts';
import { decodeHeartbeat } from '../../shared/protocol/heartbeat.ts';
import { decodeRelay } from '../../shared/protocol/relay.ts';
import { decodeReplay, ReplayError } from '../../shared/racing/replay/reader.ts';
import { verifyReplay } from '../../shared/racing/replay/replay-check.ts';
import { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { TrackError } from '../../shared/racing/track/check.ts';
import { importTrack } from '../../shared/racing/track/import/import-track.ts';
import { OVAL } from '../support/circuits.ts';
import { trackSamples } from '../support/track-files.ts';
import { virtualRace } from '../support/virtual.ts';

const TOKENS = [
  '1e308',
  '-1',
  '0',
  'NaN',
  '99999999999',
  'null',
  '[]',
  '{}',
  '""',
  '\n',
  ',',
  ';',
  '-',
  '.',
  '*a',
  '&a',
].map((text) => Buffer.from(text));

function mutate(original, random) {
  let bytes = Buffer.from(original);
  for (let edits = 1 + random.below(3); edits > 0; edits--) {
    const at = random.below(bytes.length);
    const end = Math.min(at + 1 + random.below(12), bytes.length);
    const replace = (middle, until = end) => Buffer.concat([bytes.subarray(0, at), middle, bytes.subarray(until)]);
    const edit = random.below(8);
    if (edit < 3) bytes[at] ^= 1 << random.below(8);
    else if (edit === 3) bytes[at] = [0, 255, 127, 128, 0x30 + random.below(10)][random.below(5)];
    else if (edit === 4) bytes = replace(Buffer.alloc(0), random.chance(0.3) ? bytes.length : end);
    else if (edit === 5) bytes = replace(bytes.subarray(at, end), at);
    else if (edit === 6) bytes = replace(TOKENS[random.below(TOKENS.length)]);
    else bytes.fill(random.below(256), at, end);
  }
  return bytes;
}

/** Mends a trailing checksum, or nearly every mutation would be stopped by it and test nothing else. */
function seal(bytes, size) {
  if (bytes.length > size)
    bytes.writeUIntBE(checksum(bytes.subarray(0, -size)) % 256 ** size, bytes.length - size, size);
  return bytes;
}

function expectFinite(frame) {
  for (const thing of frame ? [...frame.cars, ...frame.rockets, ...frame.drones] : []) {
    if (!Number.isFinite(thing.x + thing.y + (thing.headingRad ?? 0))) throw new Error(`Drew ${JSON.stringify(thing)}`);
  }
}

/** A mutant of every packet and event goes to the server or client that it was meant for, which must keep running. */
function packets(count, random, attempt) {
  for (let left = count; left > 0; ) {
    const arm = ['server', 'p2p-predicted', 'server-hermite', 'p2p'][random.below(4)];
    const race = virtualRace({
      arm,
      players: 3,
      rules: arm.startsWith('server') ? 'arcade' : 'classic',
      seed: random.seed(),
    });
    // Mutation begins anywhere from the countdown to the middle of the lap.
    race.run(random.between(0, 12_000));
    race.onFrame = (_screen, frame) => expectFinite(frame);
    race.onSend = (from, { to, bytes, reliable }) => {
      for (let copies = reliable ? 50 : 3; copies > 0 && left > 0; copies--, left--) {
        const mutant = mutate(bytes, random);
        attempt(() => {
          decodeHeartbeat(mutant);
          decodeRelay(1, mutant);
          if (to === SERVER) race.server.receive(String(from), mutant, race.time.nowMs);
          else race.clientOf(to).receive(from, mutant, race.localMs(to));
        });
      }
    };
    race.run(6000);
    for (const player of race.screens.keys()) race.statsOf(player);
  }
}

const files = (Refusal, makeSamples, read) => (count, random, attempt) => {
  const samples = makeSamples();
  for (let left = count; left > 0; left--) {
    const index = random.below(samples.length);
    attempt(() => read(mutate(samples[index], random), index), Refusal);
  }
};

function shortReplay() {
  const points = OVAL.map(([x, y, ...widths]) => [x - 1100, y, ...widths]);
  const race = virtualRace({ players: 1, bots: 1, rules: 'arcade', track: { name: 'oval', title: 'Oval', points } });
  race.run(9000);
  race.server.end();
  return race.server.replay();
}

const TRACK_SAMPLES = trackSamples();

const SCENARIO = `version: 1
players:
  - { name: Fibre, network: broadband, server: { delayMs: 12 } }
  - link: { delayMs: 20, jitterMs: 5, lossPct: 1.5, kbps: 2000 }
    up: { trace: lte.up, queueBytes: 9000 }
between:
  - { players: [1, 2], delayMs: 4 }
`;

const PLACED_SCENARIO = `servers: [{ place: Frankfurt }, { name: East, place: [37.4, -79.8] }]
players:
  - { name: North, place: London, network: fibre, servers: { East: { delayMs: 40 } } }
  - { name: South, place: Sao Paulo, link: { ping: south.log } }
between: [{ players: [North, 2], lossPct: 1 }]
`;

const PING_LOGS = [
  'PING a (a)\nicmp_seq=1 time=41.5 ms\nicmp_seq=3 time=45 ms\n3 packets transmitted, 2 received\n',
  'Reply: time=41ms\nRequest timed out.\nReply: time<1ms\nSent = 3, Received = 2, Lost = 1\n',
];

/** Whatever was accepted must carry packets forwards in time. */
function crossLink(spec) {
  const link = new Link({ ...PERFECT_LINK, ...spec }, 1);
  for (let atMs = 0; atMs < 1000; atMs += 100) {
    link.cross(1100, atMs, (arrivalMs) => {
      if (!(arrivalMs >= atMs && arrivalMs < Infinity)) throw new Error(`Sent at ${atMs}, arrived at ${arrivalMs}`);
    });
  }
}

/** By parser: its share of the inputs, and how to run it. */
export const PARSERS = {
  packets: { share: 0.85, run: packets },
  traces: {
    share: 0.05,
    run: files(
      InputError,
      () => ['0\n4\n4\n19\n230\n1000\n', 'seconds,Mbit/s\n0,2.5\n0.5,0\n1.25,31\n'],
      (bytes) => crossLink({ trace: parseTrace(bytes.toString(), 'trace') }),
    ),
  },
  pings: {
    share: 0.02,
    run: files(
      InputError,
      () => PING_LOGS,
      (bytes) => crossLink(linkOfPings(parsePingLog(bytes.toString(), 'ping'))),
    ),
  },
  scenarios: {
    share: 0.02,
    run: files(
      InputError,
      () => [SCENARIO, PLACED_SCENARIO],
      (bytes) => {
        const group = parseScenario(bytes.toString(), 'scenario', (name) =>
          name.endsWith('.log') ? PING_LOGS[0] : '1',
        );
        for (const { scenario } of planComparison(group, ['server'], [1]).trials) crossLink(scenario.players[0].server);
      },
    ),
  },
  tracks: {
    share: 0.03,
    run: files(
      TrackError,
      () => Object.values(TRACK_SAMPLES),
      (bytes, index) =>
        buildTrack(importTrack(bytes.toString(), Object.keys(TRACK_SAMPLES)[index], { heights: true }).source),
    ),
  },
  replays: {
    share: 0.03,
    run: files(
      ReplayError,
      () => [shortReplay()],
      (bytes) => {
        const replay = decodeReplay(seal(bytes, 4));
        const player = new ReplayPlayer(replay);
        for (const timeMs of [1000, 1100, player.endMs, player.startMs]) expectFinite(player.frame(timeMs));
        verifyReplay(replay);
      },
    ),
  },
};

export function mutations(seed, parser, count) {
  const outcome = { slowestMs: 0, bufferMb: 0, fault: null };
  const attempt = (read, Refusal) => {
    const startMs = performance.now();
    try {
      read();
    } catch (error) {
      if (!Refusal || !(error instanceof Refusal)) throw error;
    }
    outcome.slowestMs = Math.max(outcome.slowestMs, performance.now() - startMs);
  };
  try {
    PARSERS[parser].run(count, new Random(seed), attempt);
  } catch (error) {
    outcome.fault = `${parser}: ${error.stack}`;
  }
  outcome.bufferMb = process.memoryUsage().arrayBuffers / 2 ** 20;
  return outcome;
}
