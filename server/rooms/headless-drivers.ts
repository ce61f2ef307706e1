import type { Result } from '../../shared/racing/rules/scoreboard.ts';
import type { Headless } from '../../shared/room/messages.ts';
import type { Member } from '../../shared/room/view.ts';

/**
 * Remembers which of a room's players said on joining that they are programs. To the race they are players like any
 * other; only what is stored differs. The claim needs no proof, since it can cost nobody but its maker a result.
 */
export class HeadlessDrivers {
  readonly #byId = new Map<string, Headless>();
  /** Every player's slot in the race, kept after they leave. */
  readonly #bySlot = new Map<number, Headless | undefined>();

  join(id: string, headless: Headless | undefined): void {
    if (headless) this.#byId.set(id, headless);
  }

  leave(id: string): void {
    this.#byId.delete(id);
  }

  beginRace(): void {
    this.#bySlot.clear();
  }

  noteSlots(members: Iterable<Member>): void {
    for (const { id, slot } of members) if (slot !== null) this.#bySlot.set(slot, this.#byId.get(id));
  }

  /** Whether every player in the race came only to measure it. */
  get isMeasurement(): boolean {
    return this.#bySlot.size > 0 && [...this.#bySlot.values()].every((headless) => headless === 'measurement');
  }

  markAsBots(results: readonly Result[]): Result[] {
    return results.map((result) => (this.#bySlot.get(result.slot) ? { ...result, bot: true } : result));
  }
}
