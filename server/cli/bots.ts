import { Command, Option } from 'commander';
import type { Session } from '../../shared/connection/session.ts';
import { MAX_LAPS, MODES, RULES } from '../../shared/racing/rules/setup.ts';
import { GRID_PLACES } from '../../shared/room/view.ts';
import { explainRefusal } from '../bots/explain.ts';
import type { FleetOptions, FleetReport } from '../bots/fleet.ts';
import { botTable } from '../bots/table.ts';
import { serverUrl, UsageError, wholeNumber } from '../terminal/usage.ts';

export function botsCommand(): Command {
  const choice = (flags: string, help: string, values: readonly string[]) => new Option(flags, help).choices(values);
  return new Command('bots')
    .description("race headless players against a server, over real sockets and with the browser's own netcode")
    .option('--url <url>', "the server's link", serverUrl, 'http://localhost:2567')
    .option('--count <n>', 'how many bots', wholeNumber(1, GRID_PLACES.server), 8)
    .option('--laps <n>', "laps (default: the server's)", wholeNumber(1, MAX_LAPS))
    .option('--track <name>', "the track (default: the first of the server's rotation)")
    .addOption(choice('--transport <kind>', 'udp falls back to ws as a browser does', ['udp', 'ws']).default('udp'))
    .addOption(choice('--mode <mode>', 'who simulates the cars (default: server)', MODES))
    .addOption(choice('--rules <rules>', "the rules (default: the server's)", RULES))
    .addOption(
      new Option('--room <code>', 'join this room for its next race').conflicts(['laps', 'track', 'mode', 'rules']),
    )
    .addOption(
      new Option('--key <key...>', 'race as these drivers, one bot each: a key or a personal link').conflicts('count'),
    )
    .option('--sessions <n>', "how many of the room's sessions to stay for", wholeNumber(1, 1000), 1)
    .addOption(new Option('--password <text>', "the server's password").env('CHICANE_PASSWORD'))
    .option('--json', 'print one JSON value')
    .action(runBots);
}

async function runBots({ json, key, ...flags }: FleetOptions & { json?: true; key?: string[] }): Promise<void> {
  const keys = key?.map((text) => text.replace(/^.*#key=/, ''));
  if (keys && new Set(keys).size < keys.length) throw new UsageError('The same --key is given twice.');
  if (keys && keys.length > GRID_PLACES.server) throw new UsageError(`Give --key at most ${GRID_PLACES.server} times.`);
  const options = { ...flags, keys, count: keys?.length ?? flags.count };
  if (options.mode === 'p2p' && options.count > GRID_PLACES.p2p) {
    throw new UsageError(`A peer-to-peer race has at most ${GRID_PLACES.p2p} drivers. Lower --count.`);
  }
  if (options.mode === 'p2p' && options.rules === 'arcade') throw new UsageError('Arcade rules need --mode server.');
  const { raceFleet } = await import('../bots/fleet.ts');
  const { shutDownRtc } = await import('../transport/native-rtc.ts');
  const onSeated = ({ lobby }: Session, index: number) => {
    if (index === 0 && !json)
      console.error(`Racing in room ${lobby.code}. Watch at ${options.url}/?room=${lobby.code}`);
  };
  const reports: FleetReport[] = [];
  const onSession = (report: FleetReport) => {
    if (!json) console.log(`${reports.length > 0 ? '\n' : ''}${botTable(report.players)}`);
    reports.push(report);
  };
  const last = await raceFleet({ ...options, headless: 'bot', onSeated, onSession })
    .catch((error) => explainRefusal(error, options))
    .finally(shutDownRtc);

  if (json) console.log(JSON.stringify({ room: last.room, ...inJson(last), sessions: reports.map(inJson) }, null, 2));
  const players = reports.flatMap((report) => report.players);
  if (options.transport === 'udp') {
    for (const why of new Set(players.map(({ noUdp }) => noUdp))) if (why) console.error(`warning: ${why}`);
  }
  if (players.some(({ finished }) => !finished)) process.exitCode = 1;
}

function inJson({ outcome: { kind, raceId }, players }: FleetReport) {
  return { kind, raceId, players: players.map(({ slot, traffic, ...player }) => player) };
}
