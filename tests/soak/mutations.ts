// Mutated inputs through our own parsers. A parser may refuse in its own way; any other throw is a fault.

import { parseScenario } from '../../server/compare/scenario-file.ts';
import { parseTrace } from '../../server/compare/trace-file.ts';
import { UsageError } from '../../server/terminal/usage.ts';
import { readTrackBytes } from '../../server/track-folder.ts';
import { Link, PERFECT_LINK } from '../../shared/lab/link.ts';
import { Random } from '../../shared/math/random.ts';
import { checksum } from '../../shared/protocol/checksum.ts';
import { Kind, kindOf } from '../../shared/protocol/header.ts';
import { decodeHeartbeat } from '../../shared/protocol/heartbeat.ts';
import { decodeRelay } from '../../shared/protocol/relay.ts';
import { SERVER } from '../../shared/racing/race-client.ts';
import { decodeReplay, ReplayError } from '../../shared/racing/replay/reader.ts';
import { verifyReplay } from '../../shared/racing/replay/replay-check.ts';
import { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';
import { buildTrack } from '../../shared/racing/track/build.ts';
import { TrackError } from '../../shared/racing/track/check.ts';
import { OVAL, OVAL_CSV, OVAL_LINE } from '../support/circuits.ts';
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

/** A mutant of every packet and event goes to the live end that it was meant for, which must go on running. */
function packets(count, random, attempt) {
  for (let left = count; left > 0; ) {
    const arm = ['server', 'p2p-predicted', 'server-hermite', 'p2p'][random.below(4)];
    const race = virtualRace({
      arm,
      players: 3,
      rules: arm.startsWith('server') ? 'arcade' : 'classic',
      seed: random.seed(),
    });
    // Some races are spoilt from the start, and some when they are well under way.
    race.run(random.between(0, 12_000));
    race.onFrame = (_screen, frame) => expectFinite(frame);
    race.onSend = (from, { to, bytes, reliable }) => {
      for (let copies = reliable ? 50 : 3; copies > 0 && left > 0; copies--, left--) {
        const mutant = mutate(bytes, random);
        if (kindOf(bytes) === Kind.peerMessage && bytes.length !== 32) seal(mutant, 2);
        attempt(() => {
          decodeHeartbeat(mutant);
          decodeRelay(1, mutant);
          if (to === SERVER) race.authority.receive(String(from), mutant, race.time.nowMs);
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
  race.authority.end();
  return race.authority.replay();
}

const SCENARIO = `version: 1
players:
  - { name: Fibre, network: broadband, server: { delayMs: 12 } }
  - link: { delayMs: 20, jitterMs: 5, lossPct: 1.5, kbps: 2000 }
    up: { trace: lte.up, queueBytes: 9000 }
between:
  - { players: [1, 2], delayMs: 4 }
`;

/** By parser: its share of the inputs, and how to run it. */
export const PARSERS = {
  packets: { share: 0.85, run: packets },
  traces: {
    share: 0.07,
    run: files(
      UsageError,
      () => ['0\n4\n4\n19\n230\n1000\n'],
      (bytes) => {
        const link = new Link({ ...PERFECT_LINK, trace: parseTrace(bytes.toString(), 'trace') }, 1);
        for (let atMs = 0; atMs < 1000; atMs += 100) link.cross(1100, atMs, () => {});
      },
    ),
  },
  scenarios: {
    share: 0.02,
    run: files(
      UsageError,
      () => [SCENARIO],
      (bytes) => parseScenario(bytes.toString(), 'scenario', () => [1]),
    ),
  },
  tracks: {
    share: 0.03,
    run: files(
      TrackError,
      () => [OVAL_CSV, JSON.stringify(OVAL_LINE)],
      (bytes, index) => buildTrack(readTrackBytes(['a.csv', 'a.geojson'][index], bytes)),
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
