import { useId } from 'preact/hooks';
import { ARMS } from '../../shared/lab/arms.ts';
import { listed } from '../../shared/lab/comparison/wording.ts';
import { NETWORK_NAMES, NETWORKS } from '../../shared/lab/scenario.ts';
import { MAX_INPUT_DELAY_MS } from '../../shared/lab/virtual-match.ts';
import { clamp } from '../../shared/math/scalar.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';
import { Choice, Select, Slider } from '../ui/widgets/fields.tsx';
import { figuresOf, type LabSettings, MAX_SEED, NETWORK_SLIDERS } from './settings.ts';

const TRACKS = BUILT_IN_TRACKS.map(({ name, title }) => [name, title] as const);

const HOSTS = [
  ['rival', 'A rival'],
  ['you', 'You'],
] as const;

/** The network and the race that both arms share. */
export function SettingsPanel({
  settings,
  onChange,
}: {
  settings: LabSettings;
  onChange(change: Partial<LabSettings>): void;
}) {
  const { arms, network, inputDelayMs, host, track, seed } = settings;
  const undelayed = [...new Set(arms)].filter((arm) => ARMS[arm].view.interpolation);
  const figures = figuresOf(network);
  const seedId = useId();
  const setSeed = (field: HTMLInputElement) => {
    const wanted = field.value === '' ? seed : clamp(Math.round(field.valueAsNumber), 0, MAX_SEED);
    field.valueAsNumber = wanted;
    onChange({ seed: wanted });
  };
  return (
    <section class="panel settings-panel" aria-label="Network and race">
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
        {NETWORK_SLIDERS.map(({ key, flag, ...scale }) => (
          <Slider
            key={flag}
            {...scale}
            value={figures[key]}
            onChange={(value) => onChange({ network: { ...figures, [key]: value } })}
          />
        ))}
      </fieldset>
      <div class="field">
        <Slider
          label="Input delay"
          unit="ms"
          max={MAX_INPUT_DELAY_MS}
          step={5}
          value={inputDelayMs}
          onChange={(inputDelayMs) => onChange({ inputDelayMs })}
        />
        <p class="hint">
          Your car answers later, and less of the screen is a guess.
          {undelayed.length > 0 && ` It does nothing to ${listed(undelayed)}, where rivals are interpolated.`}
        </p>
      </div>
      {arms.includes('hosted') && (
        <Choice label="Who hosts" options={HOSTS} value={host} onChange={(host) => onChange({ host })} />
      )}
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
