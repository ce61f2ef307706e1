import { Command, InvalidArgumentError, Option } from 'commander';
import { ARM_NAMES, type ArmName } from '../../shared/lab/arms.ts';
import { DEFAULT_MATCH_HOURS } from '../../shared/lab/comparison/make-report.ts';
import { MAX_JITTER_MS, MAX_LOSS_PCT, MAX_RTT_MS, NETWORK_NAMES } from '../../shared/lab/scenario.ts';
import { MAX_INPUT_DELAY_MS } from '../../shared/lab/virtual-match.ts';
import { MAX_LAPS } from '../../shared/racing/rules/setup.ts';
import { MAX_CARS } from '../../shared/racing/sim/state.ts';
import { decimalNumber, serverUrl, wholeNumber } from '../terminal/usage.ts';

const MAX_SEEDS = 100;
const MAX_SWEEP_POINTS = 20;
const MAX_SCENARIOS = 8;
const MAX_MATCH_HOURS = 1e7;

const roundTrip = decimalNumber(0, MAX_RTT_MS);

function armList(text: string): ArmName[] {
  const arms = text.split(',').map((name) => {
    const arm = ARM_NAMES.find((known) => known === name.trim());
    if (!arm) throw new InvalidArgumentError(`"${name}" is not an arm. The arms are ${ARM_NAMES.join(', ')}.`);
    return arm;
  });
  return [...new Set(arms)];
}

function sweepList(text: string): number[] {
  const points = [...new Set(text.split(',').map(roundTrip))].sort((a, b) => a - b);
  if (points.length >= 2 && points.length <= MAX_SWEEP_POINTS) return points;
  throw new InvalidArgumentError(`It must be 2 to ${MAX_SWEEP_POINTS} round trips, such as 20,100,200.`);
}

function scenarioList(path: string, earlier: string[] = []): string[] {
  if (earlier.length === MAX_SCENARIOS) throw new InvalidArgumentError(`At most ${MAX_SCENARIOS} can be compared.`);
  return [...new Set([...earlier, path])];
}

export function compareCommand(): Command {
  const option = (flags: string, help: string, ...conflicts: string[]) => new Option(flags, help).conflicts(conflicts);
  const simulated = [
    'network',
    'scenario',
    'ping',
    'rtt',
    'peerRtt',
    'jitter',
    'loss',
    'traceUp',
    'traceDown',
    'sweep',
    'game',
    'host',
    'inputDelay',
  ];
  return new Command('compare')
    .description('Measure a dedicated server against peer-to-peer, on a simulated network or a real one')
    .option('--arms <list>', `some of ${ARM_NAMES.join(', ')} (default: all; live: server, p2p-predicted)`, armList)
    .addOption(
      option('--players <n>', 'drivers in each race (default: 8)', 'scenario').argParser(wholeNumber(1, MAX_CARS)),
    )
    .option('--seeds <n>', 'races for each arm (default: 2; live: 1)', wholeNumber(1, MAX_SEEDS))
    .option('--seed <n>', 'the first seed', wholeNumber(0, 1e9), 1)
    .option('--track <name>', 'a built-in circuit or a circuit file; live, one that the server has', 'sprint')
    .option('--laps <n>', 'laps in each race (default: 2)', wholeNumber(1, MAX_LAPS))
    .addOption(option('--game <file>', "measure your own game, which is that file's default export", 'track', 'laps'))
    .option('--host <name>', 'the player whose machine runs the hosted arm (default: the best placed)')
    .option(
      '--input-delay <ms>',
      'in the arms that predict everything, draw this far behind the controls',
      decimalNumber(0, MAX_INPUT_DELAY_MS),
    )
    .addOption(option('--network <name>', 'put every player on this kind of link', 'scenario').choices(NETWORK_NAMES))
    .option(
      '--scenario <file>',
      'players, links and candidate servers, as YAML or JSON; repeat it to compare files',
      scenarioList,
    )
    .addOption(
      option('--ping <file>', "what ping printed, as every player's path to the server", 'scenario', 'rtt', 'sweep'),
    )
    .option('--rtt <ms>', "each player's round trip to the server (default: 100)", roundTrip)
    .option('--peer-rtt <ms>', 'the round trip between two players (default: as --rtt)', roundTrip)
    .option('--jitter <ms>', 'plus or minus, each way (default: 10)', decimalNumber(0, MAX_JITTER_MS))
    .option('--loss <pct>', 'each way, in bursts (default: 2)', decimalNumber(0, MAX_LOSS_PCT))
    .option('--trace-up <file>', "a Mahimahi or throughput trace for every player's uplink")
    .option('--trace-down <file>', "a Mahimahi or throughput trace for every player's downlink")
    .addOption(
      option('--sweep <list>', 'run at each of these round trips, such as 20,100,200', 'rtt').argParser(sweepList),
    )
    .option(
      '--match-hours <n>',
      "hours of racing in a month, for the server's traffic",
      decimalNumber(1, MAX_MATCH_HOURS),
      DEFAULT_MATCH_HOURS,
    )
    .addOption(option('--live <url>', 'race over real sockets against this server', ...simulated).argParser(serverUrl))
    .addOption(option('--password <text>', "the live server's password").env('CHICANE_PASSWORD'))
    .addOption(option('--json', 'print one JSON value', 'csv'))
    .option('--csv', 'print CSV')
    .option('--html <out>', 'also write a report with charts into this file')
    .addHelpText(
      'after',
      '\nWith --network, --scenario or --ping, only the --rtt, --jitter and --loss that you give replace its own.' +
        '\nWith none of --arms, --players, --scenario, --game, --live, --seeds and --laps, each arm races one lap, once.',
    )
    .action(async (flags) => (await import('../compare/run.ts')).compare(flags));
}
