import { useId } from 'preact/hooks';
import { NETWORK_NAMES, NETWORKS } from '../../shared/lab/scenario.ts';
import { clamp } from '../../shared/math/scalar.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { Select, Slider } from '../ui/widgets/fields.tsx';
import { DIALS, dialsOf, type LabSettings, MAX_SEED } from './settings.ts';

const TRACKS = BUILT_IN_TRACKS.map(({ name, title }) => [name, title] as const);

/** The network and the race that both arms share. */
export function Deck({ settings, onChange }: { settings: LabSettings; onChange(change: Partial<LabSettings>): void }) {
  const { network, track, seed } = settings;
  const dials = dialsOf(network);
  const seedId = useId();
  const setSeed = (field: HTMLInputElement) => {
    const wanted = field.value === '' ? seed : clamp(Math.round(field.valueAsNumber), 0, MAX_SEED);
    field.valueAsNumber = wanted;
    onChange({ seed: wanted });
  };
  return (
    <section class="panel deck" aria-label="Network and race">
      <fieldset class="field">
        <legend class="caption">Network{typeof network === 'string' && `: ${NETWORKS[network].about}`}</legend>
        <div class="presets">
          {NETWORK_NAMES.map((name) => (
            <button
              key={name}
              type="button"
              title={NETWORKS[name].about}
              aria-pressed={name === network}
              onClick={() => onChange({ network: name })}
            >
              {name}
            </button>
          ))}
        </div>
        {DIALS.map(({ key, flag, ...scale }) => (
          <Slider
            key={flag}
            {...scale}
            value={dials[key]}
            onChange={(value) => onChange({ network: { ...dials, [key]: value } })}
          />
        ))}
      </fieldset>
      <div class="race-fields">
        <Select label="Track" options={TRACKS} value={track} onChange={(track) => onChange({ track })} />
        <div class="field">
          <label class="caption" for={seedId}>
            Seed
          </label>
          <input
            id={seedId}
            type="number"
            min={0}
            max={MAX_SEED}
            defaultValue={seed}
            onChange={(event) => setSeed(event.currentTarget)}
          />
        </div>
      </div>
    </section>
  );
}
