import type { RoomLifecycle } from '../../shared/room/lifecycle.ts';
import type { ToRoom } from '../../shared/room/messages.ts';
import { freeName } from '../../shared/room/names.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import type { Member } from '../../shared/room/view.ts';
import type { DriverDirectory } from '../store/driver-directory.ts';
import { hashOfKey } from '../store/driver-keys.ts';
import type { KeyHolder, SaveRace } from '../store/finished-race.ts';
import type { Guest } from './guarded-room.ts';
import type { ServerContext } from './server-context.ts';

/**
 * Keeps a room's members in step with the server's drivers. Whoever holds a driver's key has that driver's name and
 * `driverId`, and nobody else has the name. If two members are the same driver, the one who came later is a guest.
 */
export class RoomDrivers {
  /** Saves the race that is on, or just over, with the key holder of each car. */
  readonly saveRace: SaveRace;
  readonly #directory: DriverDirectory;
  readonly #lifecycle: RoomLifecycle;
  readonly #holders = new WeakMap<Member, KeyHolder>();
  /** Members who replace an earlier seat of the same driver. In a round all do, since a guest could only watch. */
  readonly #takingOver = new WeakSet<Member>();
  /** The key holder of each slot in the race, kept after its player leaves. */
  #bySlot: Record<number, KeyHolder> = {};

  constructor({ drivers, saveRace }: ServerContext, lifecycle: RoomLifecycle) {
    this.#directory = drivers;
    this.#lifecycle = lifecycle;
    this.saveRace = (race, onWaiting) => saveRace({ ...race, keyHolders: this.#bySlot }, onWaiting);
  }

  /** Call it once the member has joined the lifecycle. */
  join(id: string, { keyHash, takesOver }: Guest): void {
    const member = this.#lifecycle.members.get(id);
    if (member && keyHash) this.#holders.set(member, { keyHash });
    if (member && (takesOver || this.#lifecycle.schedule.isFixed)) this.#takingOver.add(member);
    this.update();
  }

  /** A name comes with the key that goes with it. A driver on the track stays who they are. */
  setProfile(id: string, { key, ...profile }: ToRoom['profile']): void {
    const member = this.#lifecycle.members.get(id);
    if (!member) return;
    const isRacing = this.#isRacing(member);
    if (key !== undefined && !isRacing) this.#holders.set(member, { keyHash: hashOfKey(key) });
    this.#lifecycle.setProfile(id, isRacing && this.#holders.has(member) ? { ...profile, name: undefined } : profile);
  }

  beginRace(): void {
    this.#bySlot = {};
    this.update();
  }

  /** Call it after every change. */
  update(): void {
    const members = [...this.#lifecycle.members.values()];
    const isOwned = (name: string) => this.#directory.named(name) !== undefined;
    const names = new Map<Member, string>();
    for (const member of members) {
      const holder = this.#holders.get(member);
      const driver = holder && this.#directory.withKeyHash(holder.keyHash);
      if (holder && driver) holder.driverId = driver.id;
      const isFirst = holder !== undefined && this.#sameDriverAs(member)[0] === member;
      member.driverId = isFirst ? holder.driverId : undefined;
      if (isFirst && driver) names.set(member, driver.name);
      if (isFirst && member.slot !== null && !this.#hasCar(holder)) this.#bySlot[member.slot] = holder;
    }
    // Guests give way first, so that each driver finds their name free.
    for (const member of members.filter((member) => !member.driverId && isOwned(member.name))) {
      const taken = members.map(({ name }) => name);
      member.name = freeName(member.name, taken, isOwned);
    }
    for (const [member, name] of names) member.name = name;
  }

  /** The members who must leave, and why. */
  *toExpel(): Generator<[id: string, reason: RefusalReason]> {
    for (const member of [...this.#lifecycle.members.values()]) {
      const holder = this.#holders.get(member);
      if (!holder) continue;
      const driver = this.#directory.withKeyHash(holder.keyHash);
      if (driver?.bannedAt) yield [member.id, 'driver-banned'];
      else if (holder.driverId && !driver) yield [member.id, 'unknown-key'];
      else if (this.#isReplaced(member)) yield [member.id, 'replaced'];
    }
  }

  #isRacing({ slot }: Member): boolean {
    return this.#lifecycle.raceIsOn && slot !== null;
  }

  /** A driver has one car in a result, even if a second page of theirs outlasts the first. */
  #hasCar({ keyHash, driverId }: KeyHolder): boolean {
    return Object.values(this.#bySlot).some(
      (other) => other.keyHash === keyHash || (driverId && other.driverId === driverId),
    );
  }

  /** Whether the same driver has come again, and this seat should give way. One who is driving never does. */
  #isReplaced(member: Member): boolean {
    const sameDriver = this.#sameDriverAs(member);
    const later = sameDriver.slice(sameDriver.indexOf(member) + 1).filter(({ connected }) => connected);
    if (later.some((other) => this.#takingOver.has(other))) return !member.connected || !this.#isRacing(member);
    return later.length > 0 && !member.connected && !this.#isRacing(member);
  }

  /** The members who are the same driver as this one, or soon will be, in order of arrival. It is one of them. */
  #sameDriverAs(member: Member): Member[] {
    const identityOf = (other: Member) => {
      const holder = this.#holders.get(other);
      return holder && (this.#directory.withKeyHash(holder.keyHash)?.id ?? holder.keyHash);
    };
    const identity = identityOf(member);
    return [...this.#lifecycle.members.values()].filter((other) => identityOf(other) === identity);
  }
}
