/** Anything further ahead is left to a later copy, so the inbox cannot be made to grow. */
const MAX_AHEAD = 256;

/** Takes numbered items from any number of channels, and hands each on once, in order. */
export class OrderedInbox<Item extends { id: number }> {
  readonly #waiting = new Map<number, Item>();
  readonly #deliver: (item: Item) => void;
  #nextId = 0;

  constructor(deliver: (item: Item) => void) {
    this.#deliver = deliver;
  }

  add(item: Item): void {
    if (item.id < this.#nextId || item.id > this.#nextId + MAX_AHEAD) return;
    this.#waiting.set(item.id, item);
    for (let next = this.#waiting.get(this.#nextId); next; next = this.#waiting.get(this.#nextId)) {
      this.#waiting.delete(this.#nextId++);
      this.#deliver(next);
    }
  }
}
