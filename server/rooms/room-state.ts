// The schema behind `RoomState`. Only what changes is sent, and car motion never comes this way.
import { schema, t } from '@colyseus/schema';
import type { RoundView } from '../../shared/room/championship/round-control.ts';
import type { RoomLifecycle } from '../../shared/room/lifecycle.ts';
import { NONE } from '../../shared/room/messages.ts';

/** A ping that has moved by less is not worth a patch to every member. */
const PING_STEP = { ms: 4, share: 0.15 };

const MemberSchema = schema(
  {
    name: t.string(),
    driverId: t.string(),
    colour: t.uint8(),
    spectating: t.boolean(),
    ready: t.boolean(),
    connected: t.boolean(),
    slot: t.int8(),
    pingMs: t.int32(),
  },
  'Member',
);

const FormatSchema = schema(
  { practiceS: t.uint16(), qualifyingS: t.uint16(), grid: t.string(), trackLimits: t.boolean() },
  'Format',
);

/** A field that a session's kind lacks is left unset, and is not sent. */
const SessionSchema = schema(
  { kind: t.string(), laps: t.uint8(), grid: t.string(), seconds: t.uint16(), contact: t.boolean() },
  'Session',
);

const RoundSchema = schema(
  {
    championshipId: t.string(),
    championshipName: t.string(),
    number: t.uint8(),
    held: t.boolean(),
    dueAt: t.string(),
    driverIds: t.array('string'),
  },
  'Round',
);

export const RoomSchema = schema(
  {
    code: t.string(),
    mode: t.string(),
    quick: t.boolean(),
    private: t.boolean(),
    hasChat: t.boolean(),
    phase: t.string(),
    ownerId: t.string(),
    track: t.string(),
    laps: t.uint8(),
    rules: t.string(),
    bots: t.uint8(),
    startsInS: t.int8(),
    format: t.ref(FormatSchema),
    sessions: t.array(SessionSchema),
    session: t.uint8(),
    fixedSessions: t.boolean(),
    round: t.ref(RoundSchema).optional(),
    members: t.map(MemberSchema),
    standings: t.array('uint8'),
  },
  'Room',
);
export type RoomSchema = InstanceType<typeof RoomSchema>;

export function showLifecycle(state: RoomSchema, lifecycle: RoomLifecycle, nowMs: number): void {
  const { phase, ownerId, startsAtMs, members, choice } = lifecycle;
  const startsInS = startsAtMs === null ? NONE : Math.ceil((startsAtMs - nowMs) / 1000);
  Object.assign(state, choice, { phase, ownerId: ownerId ?? '', startsInS });
  showSchedule(state, lifecycle);
  if (lifecycle.round) showRound(state, lifecycle.round.view(members.values(), nowMs));
  for (const id of [...state.members.keys()]) if (!members.has(id)) state.members.delete(id);
  for (const { id, slot, ...member } of members.values()) {
    const shown = state.members.get(id) ?? Object.assign(new MemberSchema(), { pingMs: NONE });
    Object.assign(shown, member, { slot: slot ?? NONE });
    if (!state.members.has(id)) state.members.set(id, shown);
  }
}

function showSchedule(state: RoomSchema, { schedule, sessions }: RoomLifecycle): void {
  Object.assign(state, { session: schedule.next, fixedSessions: schedule.isFixed });
  state.format = Object.assign(state.format ?? new FormatSchema(), schedule.format);
  const shown = sessions.map((plan) => Object.assign(new SessionSchema(), plan));
  if (JSON.stringify(shown) === JSON.stringify(state.sessions)) return;
  state.sessions.clear();
  state.sessions.push(...shown);
}

function showRound(state: RoomSchema, { driverIds, ...round }: RoundView): void {
  const shown = Object.assign(state.round ?? new RoundSchema(), round);
  state.round = shown;
  if (driverIds.join() === shown.driverIds.join()) return;
  shown.driverIds.clear();
  shown.driverIds.push(...driverIds);
}

export function showPing(state: RoomSchema, id: string, rttMs: number): void {
  const shown = state.members.get(id);
  if (!shown) return;
  const moved = Math.abs(rttMs - shown.pingMs) > Math.max(PING_STEP.ms, PING_STEP.share * rttMs);
  if (moved || shown.pingMs === NONE) shown.pingMs = Math.round(rttMs);
}

export function showStandings(state: RoomSchema, slots: readonly number[]): void {
  if (slots.join() === state.standings.join()) return;
  state.standings.clear();
  state.standings.push(...slots);
}
