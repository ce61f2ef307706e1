// Form controls. Each is a native one underneath, so keyboards, gamepads and screen readers need nothing more.
import { useId } from 'preact/hooks';
import './widgets.css';

interface Field<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

type Options<Value> = readonly (readonly [value: Value, label: string])[];

/** One of a few, side by side. */
export function Choice<Value>({ options, ...field }: Field<Value> & { options: Options<Value>; hint?: string }) {
  const group = useId();
  return (
    <fieldset class="field">
      <legend class="caption">{field.label}</legend>
      <div class="choice">
        {options.map(([value, label]) => (
          <label key={label}>
            <input type="radio" name={group} checked={value === field.value} onChange={() => field.onChange(value)} />
            <span>{label}</span>
          </label>
        ))}
      </div>
      {field.hint && <p class="hint">{field.hint}</p>}
    </fieldset>
  );
}

/** One of many. */
export function Select<Value>({ options, ...field }: Field<Value> & { options: Options<Value> }) {
  const id = useId();
  return (
    <div class="field">
      <label class="caption" for={id}>
        {field.label}
      </label>
      <select
        id={id}
        value={options.findIndex(([value]) => value === field.value)}
        onChange={(event) => field.onChange(options[event.currentTarget.selectedIndex][0])}
      >
        {options.map(([, label], index) => (
          <option key={label} value={index}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Switch({ label, value, onChange }: Field<boolean>) {
  return (
    <label class="switch">
      {label}
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    </label>
  );
}

export function Slider({ label, value, onChange, max, step, unit }: Field<number> & Scale) {
  return (
    <label class="slider">
      {label}
      <input
        type="range"
        min={0}
        max={max}
        step={step}
        value={value}
        aria-valuetext={`${value} ${unit}`}
        onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
      />
      <span aria-hidden="true">
        {value} {unit}
      </span>
    </label>
  );
}

interface Scale {
  max: number;
  step: number;
  unit: string;
}
