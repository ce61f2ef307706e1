import { GuardedRoom, type RoomSetup } from './guarded-room.ts';

/** The check takes under 25 seconds at its slowest. */
const LIFETIME_MS = 30_000;

/** One visitor of /doctor, alone with a connection that answers heartbeats and WebRTC offers. */
export class DoctorRoom extends GuardedRoom {
  readonly #closesAtMs = performance.now() + LIFETIME_MS;

  override onCreate(setup: RoomSetup): void {
    super.onCreate(setup);
    this.maxClients = 1;
  }

  protected onPacket(): void {
    this.context.counters.drop('malformed');
  }

  protected sweep(nowMs: number): void {
    if (nowMs > this.#closesAtMs) void this.close('expired');
  }
}
