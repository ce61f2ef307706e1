// Who is in a room. The room alone decides it; its lobby and its match are only told.
//
//   connect ──▶ connected ── drop ──▶ dropped ── leave, or the grace runs out ──▶ gone
//                 │   ▲                  │                                         ▲
//                 │   └──── connect ─────┘                                         │
//                 └───────────────────────── leave ────────────────────────────────┘

/** How long a player who has dropped keeps their seat and their car. */
export const RECONNECT_GRACE_MS = 30_000;

export type PresenceState = 'connected' | 'dropped' | 'gone';

/** The presence of each of a room's players. It is handed the time, and reports each change as it makes it. */
export class Presence {
  /** For everyone who is not gone: when their grace runs out, or null while they are connected. */
  readonly #expiresAtMs = new Map<string, number | null>();
  readonly #onChange: (id: string, state: PresenceState) => void;

  constructor(onChange: (id: string, state: PresenceState) => void) {
    this.#onChange = onChange;
  }

  stateOf(id: string): PresenceState {
    const expiresAtMs = this.#expiresAtMs.get(id);
    return expiresAtMs === undefined ? 'gone' : expiresAtMs === null ? 'connected' : 'dropped';
  }

  /** A connection that replaces a live one is reported too, since it has yet to be told everything. */
  connect(id: string): void {
    this.#expiresAtMs.set(id, null);
    this.#onChange(id, 'connected');
  }

  drop(id: string, nowMs: number): void {
    if (this.stateOf(id) !== 'connected') return;
    this.#expiresAtMs.set(id, nowMs + RECONNECT_GRACE_MS);
    this.#onChange(id, 'dropped');
  }

  leave(id: string): void {
    if (this.#expiresAtMs.delete(id)) this.#onChange(id, 'gone');
  }

  /** Call it about once a second. */
  advance(nowMs: number): void {
    for (const [id, expiresAtMs] of this.#expiresAtMs) if (expiresAtMs !== null && nowMs >= expiresAtMs) this.leave(id);
  }
}
