import { useMemo } from 'preact/hooks';
import { formatTime } from '../ui/format.ts';
import { Select } from '../ui/widgets/fields.tsx';
import { IconButton } from '../ui/widgets/icon.tsx';
import type { Incident } from './incidents.ts';
import type { Playhead } from './playhead.ts';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4].map((speed) => [speed, `${speed}×`] as const);
/** The height of a graze's mark, as a share of a crash's. */
const LEAST_MARK = 0.35;

function toneOf({ type, other }: Incident): string {
  if (type !== 'contact') return 'fastest';
  return other === null ? 'muted' : 'warn';
}

interface Props {
  playhead: Playhead;
  incidents: readonly Incident[];
  muted: boolean;
  onMute(): void;
  /** The playhead was changed. */
  onChange(): void;
}

/** Play and pause, the seek bar with a mark for each incident, speed and sound. */
export function PlaybackControls({ playhead, incidents, muted, onMute, onChange }: Props) {
  const { startMs, endMs, timeMs, playing, speed } = playhead;
  const marks = useMemo(() => {
    const path = (tone: string) =>
      incidents
        .filter((incident) => toneOf(incident) === tone)
        .map((incident) => {
          const strength = incident.type === 'contact' ? incident.strength : 1;
          const x = (incident.timeMs - startMs) / Math.max(endMs - startMs, 1);
          return `M${x.toFixed(5)} 1V${((1 - LEAST_MARK) * (1 - strength)).toFixed(2)}`;
        })
        .join('');
    return (
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        {['muted', 'fastest', 'warn'].map((tone) => (
          <path key={tone} class={tone} d={path(tone)} />
        ))}
      </svg>
    );
  }, [incidents, startMs, endMs]);
  const act = (change: () => void) => {
    change();
    onChange();
  };

  return (
    <div class="playback-controls">
      <button type="button" class="primary" onClick={() => act(() => playhead.toggle())}>
        {playing ? 'Pause' : 'Play'}
      </button>
      <div class="seek">
        {marks}
        <input
          type="range"
          aria-label="Race time"
          aria-valuetext={`${Math.max(Math.round(timeMs / 1000), 0)} seconds`}
          min={Math.floor(startMs)}
          max={Math.ceil(endMs)}
          step="any"
          value={timeMs}
          onInput={(event) => act(() => playhead.seek(event.currentTarget.valueAsNumber))}
        />
      </div>
      <p class="clock">
        <time>{formatTime(timeMs, 1)}</time> <span class="muted">/ {formatTime(endMs, 1)}</span>
      </p>
      <Select
        label="Speed"
        options={SPEEDS}
        value={speed}
        onChange={(speed) => act(() => Object.assign(playhead, { speed }))}
      />
      <IconButton icon={muted ? 'muted' : 'sound'} label={muted ? 'Unmute' : 'Mute'} onClick={onMute} />
    </div>
  );
}
