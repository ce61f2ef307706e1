import type { Platform, RtcConnection } from '../../shared/connection/platform.ts';
import { ARMS, type ArmName } from '../../shared/lab/arms.ts';
import { HEADER_BYTES } from '../../shared/lab/network.ts';
import { addRate } from '../../shared/lab/tally.ts';
import { type BotReport, type FleetOptions, raceFleet } from '../bots/fleet.ts';
import type { Run } from './report.ts';

/** A call to a peer that never connects, which leaves the pair on the server's relay. */
const NO_CALL: RtcConnection = {
  offer: () => Promise.reject(new Error('The relay arm makes no direct calls')),
  answer: () => NO_CALL.offer(),
  accept: async () => {},
  addCandidate: async () => {},
  send: () => false,
  close: () => {},
};

function withoutPeerCalls(platform: Platform): Platform {
  const { dial } = platform;
  return { ...platform, dial: dial && ((options) => (options.to === 'peer' ? NO_CALL : dial(options))) };
}

/** What the packets really went by, which need not be what the arm asked for. */
function pathsOf({ transport, peers }: BotReport): string[] {
  return peers.length > 0 ? peers.map(({ path }) => path) : [transport];
}

/** One race between bots in this process, over real sockets to a running server. */
export async function measure(armName: ArmName, options: FleetOptions): Promise<Run> {
  const arm = ARMS[armName];
  const { meter, players } = await raceFleet({
    ...options,
    mode: arm.mode,
    rules: 'classic',
    transport: arm.path === 'ws' ? 'ws' : 'udp',
    platformFor: arm.path === 'relay' ? (_index, usual) => withoutPeerCalls(usual) : options.platformFor,
    onRace: (race) => Object.assign(race.view, arm.view),
  });
  const tally = meter.total();
  for (const { traffic } of players) {
    for (const way of ['up', 'down'] as const) {
      const { udp, ws } = traffic[way];
      const bytes = udp.bytes + ws.bytes + udp.packets * HEADER_BYTES.udp + ws.packets * HEADER_BYTES.ws;
      addRate(tally, `${way}BytesPerS`, bytes, traffic.durationMs / 1000);
    }
  }
  const rttMs = players.reduce((sum, player) => sum + (player.rttMs ?? 0), 0) / players.length;
  return { tally, rttMs, paths: players.flatMap(pathsOf) };
}
