import type { PeerPath } from '../../shared/connection/mesh.ts';
import type { Platform } from '../../shared/connection/platform.ts';
import type { Session } from '../../shared/connection/session.ts';
import { count as countSample, type Histogram, percentiles } from '../../shared/lab/histogram.ts';
import { MatchMeter } from '../../shared/lab/match-meter.ts';
import { type Metrics, metricsOf } from '../../shared/lab/tally.ts';
import { raceScoring } from '../../shared/racing/lab/scoring.ts';
import type { RaceClient } from '../../shared/racing/race-client.ts';
import type { Status } from '../../shared/racing/rules/scoreboard.ts';
import type { Mode } from '../../shared/racing/rules/setup.ts';
import type { Headless, JoinRequest, Transport } from '../../shared/room/messages.ts';
import type { Outcome, RaceChoice } from '../../shared/room/view.ts';
import { type BotOptions, seatBot } from './bot.ts';
import { nodePlatform } from './node-platform.ts';
import { counting, noTraffic, type Traffic } from './traffic.ts';

const RTT_SAMPLE_MS = 250;

export interface FleetOptions extends Partial<Omit<RaceChoice, 'bots'>>, Partial<BotOptions> {
  /** The server's link, with no trailing slash. */
  url: string;
  count: number;
  /** With `ws` no bot uses WebRTC, so peers go through the relay. */
  transport?: Transport;
  mode?: Mode;
  /** A room to join. Without one the bots make their own, and only then do the race's options count. */
  room?: string;
  password?: string;
  /** By bot, the key of the driver that it races as. */
  keys?: readonly string[];
  /** How many of the room's sessions the bots stay for. The default is one. */
  sessions?: number;
  /** What the bots tell the server that they are. Without it, they are stored as people. */
  headless?: Headless;
  /** Gives each bot sockets of another kind, such as impaired ones. */
  platformFor?(index: number, usual: Platform): Platform;
  /** Called as each session ends. */
  onSession?(report: FleetReport): void;
  /** Called as each bot is seated, before any is ready. */
  onSeated?(session: Session, index: number): void;
}

export interface BotReport extends Pick<Metrics, 'correctionM' | 'inputToRemoteScreenMs'> {
  name: string;
  slot: number | null;
  /** In use at the finish. */
  transport: Transport;
  /** Why that is not UDP. */
  noUdp: string | null;
  peers: PeerPath[];
  finished: boolean;
  /** Null for a bot that left, or found no place on the grid. */
  status: Status | null;
  position: number | null;
  timeMs: number | null;
  /** To the server: the median over the race. */
  rttMs: number | null;
  /** From the lights to the results. */
  traffic: Traffic & { durationMs: number };
}

export interface FleetReport {
  room: string;
  outcome: Outcome;
  /** In the order of seating. */
  players: BotReport[];
  /** Has watched every bot's screen. */
  meter: MatchMeter<RaceClient>;
}

/**
 * Seats the bots in one room, runs its sessions, and reports the last.
 * Rejects with a `Refusal` if one can't join, or all are sent away.
 */
export async function raceFleet(options: FleetOptions): Promise<FleetReport> {
  const { url, count, transport = 'udp', password, room, mode, track, laps, rules, seed = 1, frameHz = 120 } = options;
  // By the race's number, since the bots may first watch one that they sit out.
  const meters = new Map<number, MatchMeter<RaceClient>>();
  const sessions: Session[] = [];
  const traffics = Array.from({ length: count }, noTraffic);
  const screen: Omit<BotOptions, 'seed'> = {
    frameHz,
    onRace(race, pilot) {
      const meter = meters.get(race.setup.heat) ?? new MatchMeter(raceScoring(race.setup));
      meters.set(race.setup.heat, meter);
      meter.watch(race, pilot);
      options.onRace?.(race, pilot);
    },
    onFrame(race, frame, nowMs) {
      meters.get(race.setup.heat)?.observe(race, frame, nowMs);
      options.onFrame?.(race, frame, nowMs);
    },
  };
  try {
    for (const [index, traffic] of traffics.entries()) {
      const code = room ?? sessions[0]?.lobby.code;
      const where: JoinRequest =
        code === undefined ? { to: 'new', mode, track, laps, rules, bots: 0 } : { to: 'code', code };
      const usual = { ...nodePlatform(url), ...(transport === 'ws' && { createRtc: null }) };
      const platform = counting(options.platformFor?.(index, usual) ?? usual, traffic);
      const key = options.keys?.[index];
      const who = key === undefined ? { name: `Driver ${index + 1}`, headless: options.headless } : { key };
      const request = { ...where, ...who, password };
      sessions.push(await seatBot(platform, request, { ...screen, seed: seed + index }));
      options.onSeated?.(sessions[index], index);
    }
    for (let left = options.sessions ?? 1; ; left--) {
      const report = await runSession(sessions, traffics, meters);
      options.onSession?.(report);
      if (left <= 1) return report;
    }
  } finally {
    for (const session of sessions) session.leave();
  }
}

async function runSession(
  sessions: Session[],
  traffics: Traffic[],
  meters: ReadonlyMap<number, MatchMeter<RaceClient>>,
): Promise<FleetReport> {
  const all = (isMet: (session: Session) => boolean) =>
    Promise.all(sessions.map((session) => session.until(() => isMet(session))));
  // The bots wait out a race that was on when they joined, but enter a timed session at once.
  if (sessions.every((session) => isBetweenRaces(session) || session.lobby.me.slot === null)) {
    await all(isBetweenRaces);
    for (const session of sessions) session.setReady(true);
    await all((session) => !isBetweenRaces(session));
  }
  const lastHeat = Math.max(...sessions.map(({ lobby }) => lobby.outcome?.heat ?? 0));
  const finishes = await Promise.all(sessions.map((session, index) => followRace(session, lastHeat, traffics[index])));
  const outcome = sessions.map(({ lobby }) => lobby.outcome).find((seen) => seen && seen.heat > lastHeat);
  const meter = outcome && meters.get(outcome.heat);
  if (!outcome || !meter)
    throw sessions.find(({ ended }) => ended instanceof Error)?.ended ?? new Error('Every bot left the race.');
  const players = finishes.map((finish) => {
    const { correctionM, inputToRemoteScreenMs } = metricsOf(meter.playerTally(finish.slot ?? -1));
    return { ...finish, correctionM, inputToRemoteScreenMs };
  });
  // The outcome comes just before the phase that goes with it.
  await all(({ lobby }) => lobby.phase !== 'racing');
  return { room: sessions[0].lobby.code, outcome, players, meter };
}

function isBetweenRaces({ lobby }: Session): boolean {
  return lobby.phase === 'lobby' || lobby.phase === 'results';
}

async function followRace(
  session: Session,
  lastHeat: number,
  traffic: Traffic,
): Promise<Omit<BotReport, keyof Metrics>> {
  const isOver = () => (session.lobby.outcome?.heat ?? 0) > lastHeat;
  await session.until(() => session.lobby.phase === 'racing' || isOver());
  const lightsAtMs = performance.now();
  Object.assign(traffic, noTraffic());
  // Once the race is over, the session falls back on a heartbeat that may date from the rush of joining.
  const tripsMs: Histogram = new Map();
  const sampler = setInterval(() => {
    const { serverRttMs } = session.link;
    if (serverRttMs !== null && !isOver()) countSample(tripsMs, serverRttMs);
  }, RTT_SAMPLE_MS);
  await session.until(isOver).finally(() => clearInterval(sampler));
  const { lobby, link } = session;
  const slot = session.race?.slot ?? null;
  const result = isOver() ? lobby.outcome?.results.find((result) => result.slot === slot) : undefined;
  return {
    name: lobby.me.name,
    slot,
    transport: link.transport,
    noUdp: link.noUdp?.message ?? null,
    peers: link.peers,
    finished: result?.status === 'finished',
    status: result?.status ?? null,
    position: result?.position ?? null,
    timeMs: result?.timeMs ?? null,
    rttMs: percentiles(tripsMs)?.p50 ?? null,
    traffic: { ...structuredClone(traffic), durationMs: performance.now() - lightsAtMs },
  };
}
