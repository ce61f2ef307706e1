import type { PeerPath } from '../../shared/connection/mesh.ts';
import type { Platform } from '../../shared/connection/platform.ts';
import type { Session } from '../../shared/connection/session.ts';
import type { JoinRequest, Transport } from '../../shared/protocol/room.ts';
import type { Outcome, RaceChoice } from '../../shared/race/meeting-view.ts';
import type { Status } from '../../shared/race/scoreboard.ts';
import type { Mode } from '../../shared/race/setup.ts';
import { Bot, type BotStyle } from './bot.ts';
import { nodePlatform } from './node-platform.ts';

export interface FleetOptions extends Partial<Omit<RaceChoice, 'bots'>> {
  /** The server's link, with no trailing slash. */
  url: string;
  count: number;
  /** With `ws` no bot uses WebRTC, so peers go through the relay. */
  transport?: Transport;
  mode?: Mode;
  /** A room to join. Without one the bots make their own, and only then do the race's options count. */
  room?: string;
  password?: string;
  /** Gives each bot sockets of another kind, such as impaired ones. */
  platformFor?(index: number, usual: Platform): Platform;
  styleFor?(index: number): BotStyle;
  /** Called as each bot is seated, before any is ready. */
  onBot?(bot: Bot, index: number): void;
}

export interface BotReport {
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
  /** To the server. */
  rttMs: number | null;
}

export interface FleetReport {
  room: string;
  outcome: Outcome;
  /** In the order of `onBot`. */
  players: BotReport[];
}

/** Spread a little, so that the bots pass each other. */
const SKILLS = [0.9, 0.6, 0.8, 0.5, 0.7];

/** Seats the bots in one room and runs one race. Rejects with a `Refusal` if one can't join, or all are sent away. */
export async function raceFleet(options: FleetOptions): Promise<FleetReport> {
  const { url, count, transport = 'udp', password, room, mode, track, laps, rules } = options;
  const bots: Bot[] = [];
  try {
    for (let index = 0; index < count; index++) {
      const code = room ?? bots[0]?.session.lobby.code;
      const where: JoinRequest = code ? { to: 'code', code } : { to: 'new', mode, track, laps, rules, bots: 0 };
      const usual = { ...nodePlatform(url), ...(transport === 'ws' && { dial: null }) };
      const style = options.styleFor?.(index) ?? { seed: index + 1, skill: SKILLS[index % SKILLS.length] };
      const profile = { name: `Driver ${index + 1}`, password };
      bots.push(await Bot.join(options.platformFor?.(index, usual) ?? usual, { ...where, ...profile }, style));
      options.onBot?.(bots[index], index);
    }
    const sessions = bots.map(({ session }) => session);
    // A race that was on when they came is sat out.
    await Promise.all(
      sessions.map((session) => session.until(() => ['lobby', 'results'].includes(session.lobby.phase))),
    );
    const lastHeat = Math.max(...sessions.map(({ lobby }) => lobby.outcome?.heat ?? 0));
    const players = await Promise.all(sessions.map((session) => race(session, lastHeat)));
    const outcome = sessions.map(({ lobby }) => lobby.outcome).find((seen) => seen && seen.heat > lastHeat);
    if (!outcome)
      throw sessions.find(({ ended }) => ended instanceof Error)?.ended ?? new Error('Every bot left the race.');
    return { room: sessions[0].lobby.code, outcome, players };
  } finally {
    for (const { session } of bots) session.leave();
  }
}

async function race(session: Session, lastHeat: number): Promise<BotReport> {
  session.setReady(true);
  await session.until(() => (session.lobby.outcome?.heat ?? 0) > lastHeat);
  const { lobby, link } = session;
  const slot = session.race?.slot ?? null;
  const result = session.ended ? undefined : lobby.outcome?.results.find((result) => result.slot === slot);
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
    rttMs: link.serverRttMs,
  };
}
