// The form fields for a championship's settings and for a round.
import { useState } from 'preact/hooks';
import { MAX_LAPS, MAX_SESSION_S } from '../../../shared/racing/rules/setup.ts';
import { CHAMPIONSHIP_LIMITS, type ChampionshipSettings } from '../../../shared/room/championship/api.ts';
import type { RoundPlan } from '../../../shared/room/championship/round.ts';
import type { ServerInfo } from '../../../shared/room/http-api.ts';
import type { GridOrder, SessionPlan } from '../../../shared/room/schedule.ts';
import { SESSION_NAMES } from '../../ui/session-words.ts';
import { Select } from '../../ui/widgets/fields.tsx';

export type Tracks = ServerInfo['tracks'];

const DEFAULT_SESSIONS = {
  practice: { kind: 'practice', seconds: 300 },
  qualifying: { kind: 'qualifying', seconds: 300 },
  race: { kind: 'race', laps: 5 },
} as const;
const KINDS = (['practice', 'qualifying', 'race'] as const).map((kind) => [kind, SESSION_NAMES[kind]] as const);

const GRIDS: [GridOrder, string][] = [
  ['result', 'Last result'],
  ['reversed', 'Last result, reversed'],
  ['arrival', 'Order of arrival'],
];

/** A round to follow `rounds`: on the next track, with the last one's sessions, and a week after it. */
export function nextRound(rounds: readonly RoundPlan[], tracks: Tracks): RoundPlan {
  const last = rounds.at(-1);
  const startsAt = last?.startsAt ? new Date(last.startsAt) : null;
  startsAt?.setDate(startsAt.getDate() + 7);
  return {
    track: tracks[(tracks.findIndex(({ name }) => name === last?.track) + 1) % tracks.length].name,
    startsAt: startsAt?.toISOString() ?? null,
    sessions: last?.sessions ?? [DEFAULT_SESSIONS.qualifying, DEFAULT_SESSIONS.race],
  };
}

/** Its values are read from the form, by `settingsIn`. */
export function SettingsFields({ name, points }: ChampionshipSettings) {
  return (
    <>
      <label class="field">
        <span class="caption">Name</span>
        <input name="name" required maxLength={CHAMPIONSHIP_LIMITS.nameLength} defaultValue={name} />
      </label>
      <label class="field">
        <span class="caption">Points for 1st, 2nd, 3rd…</span>
        <input
          name="points"
          required
          pattern="[ ,]*\d+(\.\d+)?([ ,]+\d+(\.\d+)?)*[ ,]*"
          title="Numbers, with commas or spaces between them"
          defaultValue={points.join(', ')}
        />
      </label>
    </>
  );
}

export function settingsIn(form: FormData): ChampionshipSettings {
  const points = String(form.get('points')).split(/[ ,]+/).filter(Boolean).map(Number);
  return { name: String(form.get('name')), points };
}

/** As a `datetime-local` field holds it. */
function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

interface RoundProps {
  round: RoundPlan;
  tracks: Tracks;
  onChange(round: RoundPlan): void;
}

export function RoundFields({ round, tracks, onChange }: RoundProps) {
  const { track, startsAt, sessions } = round;
  const change = (changes: Partial<RoundPlan>) => onChange({ ...round, ...changes });
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <>
      <div class="field-row">
        <Select
          label="Track"
          options={tracks.map(({ name, title }) => [name, title])}
          value={track}
          onChange={(track) => change({ track })}
        />
        <label class="field wide">
          <span class="caption">Starts ({zone})</span>
          <input
            type="datetime-local"
            max="9999-12-31T00:00"
            defaultValue={startsAt ? localTime(startsAt) : ''}
            onInput={({ currentTarget: { value } }) =>
              change({ startsAt: value ? new Date(value).toISOString() : null })
            }
          />
        </label>
      </div>
      <p class="hint">
        {startsAt
          ? 'It starts by itself. Everyone sees the time in their own zone.'
          : 'With no time, it starts when you say.'}
      </p>
      {sessions.map((session, index) => (
        <div class="field-row session-fields" key={`${sessions.length} ${index} ${session.kind}`}>
          <SessionFields
            number={index + 1}
            session={session}
            hasResultBefore={sessions.slice(0, index).some(({ kind }) => kind !== 'practice')}
            onChange={(changed) => change({ sessions: sessions.with(index, changed) })}
          />
          <button
            type="button"
            class="icon"
            aria-label={`Remove session ${index + 1}`}
            disabled={sessions.length === 1}
            onClick={() => change({ sessions: sessions.toSpliced(index, 1) })}
          >
            ×
          </button>
        </div>
      ))}
      {sessions.length < CHAMPIONSHIP_LIMITS.sessionsPerRound && (
        <button type="button" class="add" onClick={() => change({ sessions: [...sessions, DEFAULT_SESSIONS.race] })}>
          Add a session
        </button>
      )}
    </>
  );
}

interface SessionProps {
  number: number;
  session: SessionPlan;
  /** Whether an earlier session gives a result from which a race can take its grid. */
  hasResultBefore: boolean;
  onChange(session: SessionPlan): void;
}

function SessionFields({ number, session, hasResultBefore, onChange }: SessionProps) {
  const isRace = session.kind === 'race';
  // The field is uncontrolled, so that a render does not rewrite a half-typed value such as `0.`.
  const [initialLength] = useState(isRace ? session.laps : Number((session.seconds / 60).toFixed(2)));
  const setLength = (length: number) =>
    onChange(isRace ? { ...session, laps: length } : { ...session, seconds: Math.round(60 * length) });
  return (
    <>
      <Select<keyof typeof DEFAULT_SESSIONS>
        label={`Session ${number}`}
        options={KINDS}
        value={session.kind === 'trial' ? 'practice' : session.kind}
        onChange={(kind) => onChange(DEFAULT_SESSIONS[kind])}
      />
      <label class="field narrow">
        <span class="caption">{isRace ? 'Laps' : 'Minutes'}</span>
        <input
          type="number"
          required
          min={isRace ? 1 : 0.01}
          max={isRace ? MAX_LAPS : MAX_SESSION_S / 60}
          step={isRace ? 1 : 'any'}
          defaultValue={initialLength}
          onInput={({ currentTarget }) => currentTarget.validity.valid && setLength(currentTarget.valueAsNumber)}
        />
      </label>
      {isRace && hasResultBefore && (
        <Select
          label="Grid"
          options={GRIDS}
          value={session.grid ?? 'result'}
          onChange={(grid) => onChange({ ...session, grid })}
        />
      )}
    </>
  );
}
