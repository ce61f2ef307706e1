import type { ReplayFacts } from '../../shared/racing/replay/format.ts';
import type { Cut } from '../../shared/racing/rules/events.ts';
import { CAR } from '../../shared/racing/sim/car.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { impactOf } from '../../shared/racing/touches.ts';

/** Each severity, and the least strength of impact that earns it. */
const SEVERITIES = [
  ['Crash', 0.7],
  ['Hit', 0.3],
  ['Bump', 0.08],
] as const;

interface Moment {
  /** Since the start of the race. */
  timeMs: number;
  slot: number;
  /** The other car, if there was one. */
  other: number | null;
}

interface Contact extends Moment {
  type: 'contact';
  /** How much the first impact changed a car's speed. */
  joltMps: number;
  /** From 0 to 1. */
  strength: number;
  severity: (typeof SEVERITIES)[number][0] | 'Graze';
}

/** What a steward may want to look at. `off` spoiled a timed lap; in a race, only a cut that gained time is listed. */
export type Incident = Contact | (Moment & Cut) | (Moment & { type: 'off' });

/** In the order of time. */
export function incidentsOf({
  contacts,
  events,
  setup,
}: Pick<ReplayFacts, 'contacts' | 'events' | 'setup'>): Incident[] {
  const timeAt = (tick: number) => (tick - setup.startTick) * TICK_MS;
  const offRoad = events.flatMap((event): Incident[] => {
    if (event.type === 'cut') return [{ ...event, other: null }];
    if (event.type === 'off' && setup.timed) return [{ ...event, timeMs: timeAt(event.tick), other: null }];
    return [];
  });
  return contacts
    .map(({ tick, slot, other, x, y, impulseNs }): Incident => {
      const { strength } = impactOf(slot, other, x, y, impulseNs);
      return {
        type: 'contact',
        timeMs: timeAt(tick),
        slot,
        other: other < 0 ? null : other,
        joltMps: impulseNs / CAR.massKg,
        strength,
        severity: SEVERITIES.find(([, least]) => strength >= least)?.[0] ?? 'Graze',
      };
    })
    .concat(offRoad)
    .sort((a, b) => a.timeMs - b.timeMs);
}

/** A reason that a steward may keep or rewrite. */
export function usualReason({ type, other }: Incident): string {
  if (type !== 'contact') return 'Leaving the track';
  return other === null ? '' : 'Causing a collision';
}
