import { PHYSICS_VERSION } from '../sim/version.ts';
import { INPUT_COLUMNS, inputFromColumns, type Replay } from './format.ts';
import { TableReader } from './reader.ts';
import { RecordedRace } from './recorded-race.ts';

export type Verdict =
  | { outcome: 'confirmed' }
  | { outcome: 'differs'; parts: string[] }
  /** It was raced under other physics, so it can be watched but not simulated. */
  | { outcome: 'other-physics' };

/** Runs a stored race again from its inputs and interventions alone, recording it afresh. */
function resimulate({ setup, ticks, inputs, interventions }: Replay): Replay {
  const race = new RecordedRace(setup);
  const table = new TableReader(inputs, setup.entrants.length, INPUT_COLUMNS);
  for (let next = 0; ; ) {
    while (interventions[next]?.tick === race.tick) race.intervene(interventions[next++].intervention);
    if (race.tick === ticks || race.board.ended) return race.replay();
    race.advance(setup.entrants.map((_, slot) => inputFromColumns(table.next(slot))));
  }
}

/** Deep equality of JSON values and byte arrays, whatever the order of their keys. */
function isSame(a: unknown, b: unknown): boolean {
  if (a instanceof Uint8Array && b instanceof Uint8Array)
    return a.length === b.length && a.every((byte, i) => byte === b[i]);
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return a === b;
  const others = new Map(Object.entries(b));
  return (
    Object.keys(a).length === others.size && Object.entries(a).every(([key, value]) => isSame(value, others.get(key)))
  );
}

export function verifyReplay(stored: Replay): Verdict {
  if (stored.physicsVersion !== PHYSICS_VERSION) return { outcome: 'other-physics' };
  const again = resimulate(stored);
  const checked = ['results', 'events', 'contacts', 'poses', 'stateDigest', 'ticks', 'interventions'] as const;
  const parts = checked.filter((part) => !isSame(stored[part], again[part]));
  return parts.length === 0 ? { outcome: 'confirmed' } : { outcome: 'differs', parts };
}
