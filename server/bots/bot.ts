import type { Platform } from '../../shared/connection/platform.ts';
import { Session } from '../../shared/connection/session.ts';
import type { FrameOf } from '../../shared/lab/lab-game.ts';
import { Pilot } from '../../shared/lab/pilot.ts';
import type { Driver } from '../../shared/racing/frame.ts';
import type { RaceClient } from '../../shared/racing/race-client.ts';
import { NEUTRAL_INPUT } from '../../shared/racing/sim/input.ts';
import type { JoinRequest } from '../../shared/room/messages.ts';

export interface BotOptions {
  seed: number;
  /** Its frame rate. The lab's figures are defined at 120. */
  frameHz: number;
  /** Called with each new `RaceClient`, before it runs. A spectator has no pilot. */
  onRace?(race: RaceClient, pilot: Pilot | null): void;
  onFrame?(race: RaceClient, frame: FrameOf<RaceClient>, nowMs: number): void;
}

/** About as often as a browser's timer fires. */
const PUMP_EVERY_MS = 4;

/** One timer runs every bot of the process. */
const running = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

/**
 * Seats a headless player: the browser's own session and netcode, with a bot at the controls. It runs until its
 * session ends. `enter` is a request to join, or the ticket of a seat to take back. Rejects with a `Refusal`.
 */
export async function seatBot(
  platform: Platform,
  enter: JoinRequest | { ticket: unknown },
  options: BotOptions,
): Promise<Session> {
  let seen: RaceClient | null = null;
  let pilot: Pilot | null = null;
  let frameAtMs = 0;
  const driver: Driver = (atMs) => pilot?.inputAt(atMs) ?? NEUTRAL_INPUT;
  const session = await ('ticket' in enter
    ? Session.resume(platform, enter.ticket, driver)
    : Session.join(platform, enter, driver));

  const run = () => {
    const { race } = session;
    if (!race) return;
    if (race !== seen) {
      seen = race;
      pilot = race.slot === null ? null : new Pilot(race.game, race.slot, options.seed);
      options.onRace?.(race, pilot);
    }
    session.pump();
    const nowMs = platform.now();
    if (nowMs < frameAtMs) return;
    frameAtMs = Math.max(frameAtMs + 1000 / options.frameHz, nowMs);
    const frame = race.frame(nowMs);
    if (!frame) return;
    pilot?.see(frame, nowMs);
    options.onFrame?.(race, frame, nowMs);
  };
  if (running.size === 0) timer = setInterval(runAll, PUMP_EVERY_MS);
  running.add(run);
  // A condition that is never met waits for the session's end.
  void session
    .until(() => false)
    .then(() => {
      running.delete(run);
      if (running.size === 0) clearInterval(timer);
    });
  return session;
}

function runAll(): void {
  for (const run of running) run();
}
