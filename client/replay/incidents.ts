import type { ReplayFacts } from '../../shared/racing/replay/format.ts';
import { CAR } from '../../shared/racing/sim/car.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { impactOf } from '../../shared/racing/touches.ts';

/** Each word holds from this strength of impact up. */
const SEVERITIES = [
  ['Crash', 0.7],
  ['Hit', 0.3],
  ['Bump', 0.08],
] as const;

/** A contact as a steward would note it. */
export interface Incident {
  /** From the lights. */
  timeMs: number;
  slot: number;
  /** Null for a wall. */
  other: number | null;
  /** How much the first impact changed a car's speed. */
  joltMps: number;
  /** From 0 to 1. */
  strength: number;
  severity: (typeof SEVERITIES)[number][0] | 'Graze';
}

/** In the order of time. */
export function incidentsOf({ contacts, setup }: Pick<ReplayFacts, 'contacts' | 'setup'>): Incident[] {
  return contacts
    .map(({ tick, slot, other, x, y, impulseNs }): Incident => {
      const { strength } = impactOf(slot, other, x, y, impulseNs);
      return {
        timeMs: (tick - setup.startTick) * TICK_MS,
        slot,
        other: other < 0 ? null : other,
        joltMps: impulseNs / CAR.massKg,
        strength,
        severity: SEVERITIES.find(([, least]) => strength >= least)?.[0] ?? 'Graze',
      };
    })
    .sort((a, b) => a.timeMs - b.timeMs);
}
