import type { Platform } from '../../shared/connection/platform.ts';
import { Session } from '../../shared/connection/session.ts';
import { botPlayer } from '../../shared/netcode/bot-player.ts';
import type { Driver, Frame, RaceClient } from '../../shared/netcode/race-client.ts';
import type { JoinRequest } from '../../shared/protocol/room.ts';
import { NEUTRAL_INPUT } from '../../shared/sim/input.ts';
import { TICK_MS } from '../../shared/sim/time.ts';

export type BotStyle = Parameters<typeof botPlayer>[1];

/** About as often as a browser's timer fires. */
const PUMP_EVERY_MS = 4;

/** A headless player: the browser's own session and netcode, with a bot at the controls and a 60 Hz screen. */
export class Bot {
  static readonly #running = new Set<Bot>();
  static #timer: NodeJS.Timeout | undefined;

  /** `enter` is a request to join, or the ticket of a seat to take back. Rejects with a `Refusal`. */
  static async join(platform: Platform, enter: JoinRequest | { ticket: unknown }, style: BotStyle): Promise<Bot> {
    const bot = new Bot(style);
    const driver: Driver = (...seen) => bot.#drive?.(...seen) ?? NEUTRAL_INPUT;
    bot.session = await ('ticket' in enter
      ? Session.resume(platform, enter.ticket, driver)
      : Session.join(platform, enter, driver));
    if (Bot.#running.size === 0) Bot.#timer = setInterval(Bot.#runAll, PUMP_EVERY_MS);
    Bot.#running.add(bot);
    return bot;
  }

  static #runAll(): void {
    for (const bot of Bot.#running) {
      if (bot.session.ended) Bot.#running.delete(bot);
      else bot.#run();
    }
    if (Bot.#running.size === 0) clearInterval(Bot.#timer);
  }

  session!: Session;
  /** Called with each new `RaceClient`, before it runs. */
  onRace?: (race: RaceClient) => void;
  onFrame?: (race: RaceClient, frame: Frame, nowMs: number) => void;
  readonly #style: BotStyle;
  #race: RaceClient | null = null;
  #drive: Driver | null = null;
  #frameAtMs = 0;

  private constructor(style: BotStyle) {
    this.#style = style;
  }

  #run(): void {
    const { race } = this.session;
    if (!race) return;
    if (race !== this.#race) {
      this.#race = race;
      this.#drive = botPlayer(race.setup, this.#style);
      this.onRace?.(race);
    }
    this.session.pump();
    const nowMs = performance.now();
    if (nowMs < this.#frameAtMs) return;
    this.#frameAtMs = Math.max(this.#frameAtMs + TICK_MS, nowMs);
    const frame = race.frame(nowMs);
    if (frame) this.onFrame?.(race, frame, nowMs);
  }
}
