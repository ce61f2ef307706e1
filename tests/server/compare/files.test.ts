import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPingLog, readScenario, readTrace } from '../../../server/compare/input-files.ts';
import { planOf } from '../../../server/compare/plan.ts';
import { parseScenario } from '../../../shared/lab/inputs/scenario-text.ts';
import { parseTrace } from '../../../shared/lab/inputs/trace.ts';
import { useScratchFolder } from '../../support/scratch.ts';

const folder = useScratchFolder();

function saved(name, contents) {
  writeFileSync(join(folder(), name), contents);
  return join(folder(), name);
}

describe('a trace', () => {
  test.each([
    ['plain', '0\n5\n5\n20\n'],
    ['from Windows', '\ufeff0\r\n5\r\n\r\n 5 \r\n20'],
    ['in UTF-16', Buffer.from('\ufeff0\n5\n5\n20\n', 'utf16le')],
  ])('is read when %s', (_how, contents) => expect(readTrace(saved('link', contents))).toEqual([0, 5, 5, 20]));

  test.each([
    ['1\n2\n\nfast\n', /^lte line 4: "fast" is not a whole number/],
    ['1\n-2\n', /line 2: "-2"/],
    ['1\n2.5\n', /line 2: "2.5"/],
    ['9\n4\n', /line 2: "4" comes after 9/],
    ['1700000000000\n', /line 1.*more than a day/],
    ['0 2\n1 fast\n', /line 2: "1 fast" is not two numbers/],
    ['0 2\n0 3\n', /line 2.*Times must go forwards/],
    ['time,kbit/s\n0,2\n1,3\n', /line 1.*other units/],
    ['mbps,seconds\n1,0\n2,1\n', /line 1.*has the rate first/],
    ['n/a,2\n1,3\n2,4\n', /line 1.*is not two numbers/],
    ['0 0\n1 0\n', /too little to play on/],
    ['0 2.5\n', /at least two lines/],
    ['icmp_seq=1 time=41 ms', /is a ping log.*--ping/],
    ['', /no time after 0 ms/],
    ['0\n0\n', /no time after 0 ms/],
  ])('%j is refused with its line', (text, message) => expect(() => parseTrace(text, 'lte')).toThrow(message));
});

describe('a throughput trace', () => {
  const rates = [2500, 1200, 3100].map((kbps, second) => ({ untilMs: 1000 * (second + 1), kbps }));

  test('gives seconds and Mbit/s', () => {
    expect(readTrace('tests/server/compare/inputs/throughput.trace')).toEqual({ rates });
  });

  test.each([
    ['as CSV with a header', 'SECONDS,MBPS\n0,2.5\n1,1.2\n2,3.1\n'],
    ['with decimal commas', '0,0;2,5\n1,0;1,2\n2,0;3,1\n'],
    ['by the wall clock', '1700000000 2.5\n1700000001 1.2\n1700000002 3.1'],
  ])('is the same %s', (_how, text) => expect(parseTrace(text, 'link')).toEqual({ rates }));
});

test('a ping log gives round trips and losses', () => {
  expect(readPingLog('tests/server/compare/inputs/ping.log')).toEqual({ rttsMs: [41, 45, 43], sent: 4, lost: 1 });
});

describe('a scenario', () => {
  test('gives each player a link, and each pair a path', () => {
    saved('drive.up', '5\n10\n');
    const { players, between } = readScenario(
      saved(
        'night.yaml',
        `version: 1
players:
  - { name: Fibre, network: broadband, server: { delayMs: 30 } }
  - link: { delayMs: 20, lossPct: 1.5 }
    up: { delayMs: 25, trace: drive.up }
  - {}
between:
  - { players: [2, 1], delayMs: 4 }
`,
      ),
    ).candidates[0].scenario;
    expect(players[0]).toMatchObject({ up: { delayMs: 6, kbps: 10_000 }, server: { delayMs: 30, jitterMs: 1 } });
    expect(players[1]).toMatchObject({
      up: { delayMs: 25, lossPct: 1.5, trace: [5, 10] },
      down: { delayMs: 20, trace: null },
    });
    expect([between[0][1], between[1][0], between[0][2]].map(({ delayMs }) => delayMs)).toEqual([4, 4, 15]);
  });

  test.each([
    ['players:\n  - link:\n      delayMs: 5\n      los: 2', /^s line 4: los is not one of delayMs, jitterMs, lossPct/],
    ['players:\n  - {}\n  - up:\n      lossPct: 2%', /line 4: lossPct must be a number from 0 to 50/],
    ['players:\n  - server: { delayMs: -1 }', /line 2: delayMs must be a number from 0 to 1000/],
    ['{\n "players": [\n  {"network": "6g"}\n ]\n}', /line 3: network must be one of lan, broadband/],
    ['players: []', /line 1: players must be a list of 1 to 16/],
    ['\nplayer: [{}]', /line 2: player is not one of/],
    ['version: 2\nplayers: [{}]', /line 1: version must be 1/],
    ['players: [{}, {}]\nbetween:\n  - players: [1, 3]', /line 3: players must be two different players from 1 to 2/],
    ['players:\n  - a: 1\n   b: 2', /line 3 is not valid YAML/],
    ['', /line 1: the file must hold/],
  ])('%j is refused with its line', (text, message) =>
    expect(() => parseScenario(text, 's', () => '1')).toThrow(message),
  );

  test('names both lines when its trace is bad', () => {
    saved('bad', '1\nx\n');
    expect(() => readScenario(saved('s.yaml', 'players:\n  - down: { trace: bad }'))).toThrow(
      /s\.yaml line 2: trace .*bad line 2/,
    );
  });
});

test.each([
  [{}, [1], 1],
  [{ network: 'lte' }, [1], 1],
  [{ seeds: 3 }, [1, 2, 3], 2],
  [{ arms: ['server'] }, [1, 2], 2],
  [{ laps: 4 }, [1, 2], 4],
  [{ live: 'http://127.0.0.1:1' }, [1], 2],
])('with %j the seeds are %j, of %i laps', (flags, seeds, laps) =>
  expect(planOf({ seed: 1, ...flags })).toMatchObject({ seeds, laps }),
);
