import { useId, useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { clamp } from '../../shared/math/scalar.ts';
import { MAX_BANK_DEG, MAX_SIDE_M, MIN_SIDE_M } from '../../shared/racing/track/check.ts';
import { heightOf } from '../../shared/racing/track/relief.ts';
import { turned } from '../../shared/racing/track/turned.ts';
import { bankOf, type Loop, smoothed, startingAt, widthOf, withBank, withHeight, withWidth } from './edits.ts';
import type { DraftEditor } from './use-draft.ts';
import type { Selector } from './use-selection.ts';

const WIDTH = { label: 'Width', unit: 'm', min: Math.ceil(2 * MIN_SIDE_M), max: 2 * MAX_SIDE_M, step: 0.5 };
const BANK = { label: 'Bank', unit: '°', min: -MAX_BANK_DEG, max: MAX_BANK_DEG, step: 1 };
const REACH = { label: 'Reach', unit: 'm', min: 20, max: 800, step: 10 };
/** The height's slider goes this far to each side of the height that the point had when it was selected. */
const HEIGHT_RANGE_M = 40;

/** The controls of the selected stretch of road, or with none selected, of the whole lap. */
export function RoadFields({ editor, selector }: { editor: DraftEditor; selector: Selector }) {
  const { loop, selection } = selector.base;
  const shown = selector.shown.loop;
  const point = selector.shown.selection && shown[selector.shown.selection.index];
  const middleM = useMemo(() => (selection ? Math.round(heightOf(loop[selection.index])) : 0), [selection?.index]);
  const editing = (edit: (value: number) => Loop) => ({
    onInput: (value: number) => editor.preview({ points: edit(value) }),
    onChange: (value: number) => editor.commit({ points: edit(value) }),
  });
  const button = (label: string, edit: () => Loop) => (
    <button type="button" onClick={() => editor.commit({ points: edit() })}>
      {label}
    </button>
  );

  if (!selection || !point) {
    const meanM = shown.reduce((sum, each) => sum + widthOf(each), 0) / shown.length;
    return (
      <section class="panel" aria-label="Whole lap">
        <h3>Whole lap</h3>
        <Amount {...WIDTH} value={meanM} {...editing((widthM) => withWidth(loop, null, widthM))} />
        <div class="actions">{button('Reverse direction', () => turned(editor.draft.points, { reverse: true }))}</div>
        <p class="hint">Drag the road to move it. Tap it to set its width, height and bank there, or the start line.</p>
      </section>
    );
  }
  const height = {
    label: 'Height',
    unit: 'm',
    min: middleM - HEIGHT_RANGE_M,
    max: middleM + HEIGHT_RANGE_M,
    step: 0.5,
  };
  return (
    <section class="panel" aria-label="This stretch">
      <h3>This stretch</h3>
      <Amount {...WIDTH} value={widthOf(point)} {...editing((widthM) => withWidth(loop, selection, widthM))} />
      <Amount {...height} value={heightOf(point)} {...editing((heightM) => withHeight(loop, selection, heightM))} />
      <Amount {...BANK} value={bankOf(point)} {...editing((bankDeg) => withBank(loop, selection, bankDeg))} />
      <Amount {...REACH} value={selector.reachM} onInput={selector.setReach} onChange={selector.setReach} />
      <div class="actions">
        {button('Smooth', () => smoothed(loop, selection))}
        {button('Start here', () => startingAt(loop, selection.index))}
        <button type="button" onClick={() => selector.select(null)}>
          Done
        </button>
      </div>
      <p class="hint">A change fades out over the reach. Bank a left turn above 0, and a right turn below.</p>
    </section>
  );
}

interface AmountProps extends Readonly<typeof WIDTH> {
  value: number;
  /** While the slider moves, and when it is let go or a number is entered. */
  onInput(value: number): void;
  onChange(value: number): void;
}

/** A slider, with a box for an exact value. */
function Amount({ label, unit, value, onInput, onChange, ...scale }: AmountProps) {
  const id = useId();
  const shown = Number(value.toFixed(1));
  const box = useRef<HTMLInputElement>(null);
  // The box is set only when the value changes, so that a render does not undo what is being typed.
  useLayoutEffect(() => {
    if (box.current) box.current.value = String(shown);
  }, [shown]);
  const slidTo = useRef<number | null>(null);
  function slide({ currentTarget }: { currentTarget: HTMLInputElement }): void {
    slidTo.current = currentTarget.valueAsNumber;
    onInput(slidTo.current);
  }
  function letGo(): void {
    if (slidTo.current !== null) onChange(slidTo.current);
    slidTo.current = null;
  }
  function enter({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    const entered = Number.isNaN(input.valueAsNumber) ? shown : clamp(input.valueAsNumber, scale.min, scale.max);
    input.value = String(entered);
    if (entered !== shown) onChange(entered);
  }
  return (
    <div class="amount">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="range"
        {...scale}
        value={shown}
        onInput={slide}
        onChange={letGo}
        // A slider that is let go where it began reports no change.
        onPointerUp={letGo}
        onPointerCancel={letGo}
      />
      <input ref={box} type="number" step="any" aria-label={`${label} in ${unit}`} onChange={enter} />
      <span aria-hidden="true">{unit}</span>
    </div>
  );
}
