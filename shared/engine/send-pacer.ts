import { type Input, type InputLayout, inputDistance } from '../protocol/input-run.ts';

/** Headers are most of an input packet, so inputs are gathered for this long unless one is a large change. */
const SEND_INTERVAL_MS = 1000 / 30;
/** An axis that has moved by this share of its range is sent at once, and so is any change of a button. */
const LARGE_CHANGE = 1 / 4;

/** Decides when a player's inputs are worth a packet. */
export class SendPacer {
  readonly #layout: InputLayout;
  readonly #intervalTicks: number;
  #sent: Input = 0;
  #unsentTicks = 0;
  #newest: Input = 0;

  constructor(layout: InputLayout, tickMs: number) {
    this.#layout = layout;
    this.#intervalTicks = Math.max(Math.round(SEND_INTERVAL_MS / tickMs), 1);
  }

  get isDue(): boolean {
    return (
      this.#unsentTicks >= this.#intervalTicks || inputDistance(this.#layout, this.#sent, this.#newest) >= LARGE_CHANGE
    );
  }

  add(input: Input): void {
    this.#newest = input;
    this.#unsentTicks++;
  }

  noteSent(): void {
    this.#sent = this.#newest;
    this.#unsentTicks = 0;
  }
}
