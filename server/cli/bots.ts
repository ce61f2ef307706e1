import { Command, Option } from 'commander';
import type { Session } from '../../shared/connection/session.ts';
import { MAX_LAPS, MODES, RULES } from '../../shared/racing/rules/setup.ts';
import { GRID_PLACES } from '../../shared/room/view.ts';
import { explainRefusal } from '../bots/explain.ts';
import type { FleetOptions } from '../bots/fleet.ts';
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
    .addOption(new Option('--password <text>', "the server's password").env('CHICANE_PASSWORD'))
    .option('--json', 'print one JSON value')
    .action(runBots);
}

async function runBots({ json, ...options }: FleetOptions & { json?: true }): Promise<void> {
  if (options.mode === 'p2p' && options.count > GRID_PLACES.p2p) {
    throw new UsageError(`A peer-to-peer race has at most ${GRID_PLACES.p2p} drivers. Lower --count.`);
  }
  if (options.mode === 'p2p' && options.rules === 'arcade') throw new UsageError('Arcade rules need --mode server.');
  const { raceFleet } = await import('../bots/fleet.ts');
  const { cleanup } = await import('node-datachannel');
  const onSeated = ({ lobby }: Session, index: number) => {
    if (index === 0 && !json)
      console.error(`Racing in room ${lobby.code}. Watch at ${options.url}/?room=${lobby.code}`);
  };
  const { room, outcome, players } = await raceFleet({ ...options, headless: 'bot', onSeated })
    .catch((error) => explainRefusal(error, options))
    .finally(cleanup);

  const reported = players.map(({ slot, traffic, ...player }) => player);
  console.log(json ? JSON.stringify({ room, raceId: outcome.raceId, players: reported }, null, 2) : botTable(players));
  if (options.transport === 'udp') {
    for (const why of new Set(players.map(({ noUdp }) => noUdp))) if (why) console.error(`warning: ${why}`);
  }
  if (players.some(({ finished }) => !finished)) process.exitCode = 1;
}
