import { MAX_BANK_DEG } from '../../shared/racing/track/check.ts';
import { heightOf } from '../../shared/racing/track/relief.ts';
import type { Position } from './draft.ts';
import { bankOf, distancesAlong } from './edits.ts';
import { pathThrough } from './map-layers.tsx';
import type { Editable } from './use-selection.ts';

/** So that a bump of a metre does not look like a mountain. */
const LEAST_RANGE_M = 20;

/** The lap from the side: its height and its bank, from the start line round to it again. */
export function Profile({ loop, selection }: Editable) {
  const distancesM = distancesAlong(loop);
  const across = (index: number) => (1000 * distancesM[index]) / (distancesM[loop.length] || 1);
  const heightsM = loop.map(heightOf);
  const [lowM, highM] = [Math.min(...heightsM), Math.max(...heightsM)];
  const curve = (shares: number[]) =>
    pathThrough([...shares, shares[0]].map((share, index): Position => [across(index), 90 - 80 * share]));
  const heights = curve(heightsM.map((heightM) => (heightM - lowM) / Math.max(highM - lowM, LEAST_RANGE_M)));
  const banks = loop.map((point) => Math.abs(bankOf(point)));
  const steepestDeg = Math.max(...banks);
  return (
    <figure class="profile">
      <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">
        <path class="height" d={`${heights}V100H0Z`} />
        {steepestDeg > 0 && <path class="bank" d={curve(banks.map((bankDeg) => bankDeg / MAX_BANK_DEG))} />}
        {selection && <path class="here" d={`M${across(selection.index)} 0V100`} />}
      </svg>
      <figcaption class="hint">
        <span class="good">{highM > lowM ? `Height ${Math.round(lowM)} to ${Math.round(highM)} m` : 'Level'}</span>
        {steepestDeg > 0 && <span class="fastest">Bank up to {Math.round(steepestDeg)}°</span>}
      </figcaption>
    </figure>
  );
}
