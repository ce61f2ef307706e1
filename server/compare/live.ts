import type { Platform, RtcConnection } from '../../shared/connection/platform.ts';
import { ARMS, type ArmName } from '../../shared/lab/arms.ts';
import { rowOf, toTenths } from '../../shared/lab/comparison/plan.ts';
import type { Row } from '../../shared/lab/comparison/report.ts';
import { addRate } from '../../shared/lab/tally.ts';
import type { TrialResult } from '../../shared/lab/trial.ts';
import { MEAN_OVERHEAD_BYTES } from '../../shared/lab/wire-cost.ts';
import { modeOf } from '../../shared/racing/topologies.ts';
import { type BotReport, type FleetOptions, raceFleet } from '../bots/fleet.ts';
import type { Traffic } from '../bots/traffic.ts';

/** A connection to a peer that never opens, which leaves the pair on the server's relay. */
const NEVER_CONNECTS: RtcConnection = {
  offer: () => Promise.reject(new Error('The relay arm makes no direct connections')),
  answer: () => NEVER_CONNECTS.offer(),
  accept: async () => {},
  addCandidate: async () => {},
  send: () => false,
  close: () => {},
};

function withoutPeerConnections(platform: Platform): Platform {
  const { createRtc } = platform;
  return {
    ...platform,
    createRtc: createRtc && ((options) => (options.to === 'peer' ? NEVER_CONNECTS : createRtc(options))),
  };
}

/** What the packets really went by, which need not be what the arm asked for. */
function pathsOf({ transport, peers }: BotReport): string[] {
  return peers.length > 0 ? peers.map(({ path }) => path) : [transport];
}

export interface LiveResult extends TrialResult {
  /** In the order of `byPlayer`. */
  bots: BotReport[];
}

function wireBytes({ udp, ws }: Traffic['up']): number {
  return udp.bytes + ws.bytes + udp.packets * MEAN_OVERHEAD_BYTES.udp + ws.packets * MEAN_OVERHEAD_BYTES.ws;
}

/** One race between bots in this process, over real sockets to a running server. */
export async function measure(armName: ArmName, options: FleetOptions): Promise<LiveResult> {
  const arm = ARMS[armName];
  const { meter, players: bots } = await raceFleet({
    ...options,
    headless: 'measurement',
    mode: modeOf(arm.topology),
    rules: 'classic',
    transport: arm.path === 'ws' ? 'ws' : 'udp',
    platformFor: arm.path === 'relay' ? (_index, usual) => withoutPeerConnections(usual) : options.platformFor,
    onRace: (race) => Object.assign(race.view, arm.view),
  });
  const tally = meter.total();
  const byPlayer = bots.map(({ slot, traffic }) => {
    const own = meter.playerTally(slot ?? -1);
    const seconds = traffic.durationMs / 1000;
    for (const counts of [tally, own]) {
      addRate(counts, 'upBytesPerS', wireBytes(traffic.up), seconds);
      addRate(counts, 'downBytesPerS', wireBytes(traffic.down), seconds);
    }
    // In these arms all that the bots receive comes from the server, so it is the server's traffic, less any loss.
    if (arm.approach.needsServer) addRate(tally, 'serverBytesPerS', wireBytes(traffic.down), seconds / bots.length);
    return own;
  });
  return { tally, byPlayer, ended: true, host: null, desyncs: 0, bots };
}

export function measuredRow(arm: ArmName, results: readonly LiveResult[]): Row {
  const players = results[0].bots.map(({ name }, index) => {
    const races = results.map(({ bots }) => bots[index]);
    const tripsMs = races.map(({ rttMs }) => rttMs).filter((rttMs) => rttMs !== null);
    const rttMs = tripsMs.length > 0 ? toTenths(tripsMs.reduce((sum, tripMs) => sum + tripMs) / tripsMs.length) : null;
    return { name, place: null, link: 'this machine’s', rttMs, peerRttMs: null };
  });
  const path = [...new Set(results.flatMap(({ bots }) => bots.flatMap(pathsOf)))].sort().join('+');
  return rowOf({ arm, path, server: null, scenario: null, players }, results);
}
