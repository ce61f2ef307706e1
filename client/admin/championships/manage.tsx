import { useState } from 'preact/hooks';
import type { Championship, ChampionshipRound, EnrolledDriver } from '../../../shared/room/championship/api.ts';
import type { RoundPlan } from '../../../shared/room/championship/round.ts';
import type { AdminRooms } from '../../../shared/room/http-api.ts';
import { Standings } from '../../championship/standings.tsx';
import { Problem } from '../../site/frame.tsx';
import { usePolled } from '../../site/use-polled.ts';
import { championshipLink } from '../../ui/round-words.ts';
import { Dialog } from '../../ui/widgets/dialog.tsx';
import type { Call } from './controls.ts';
import { nextRound, RoundFields, SettingsFields, settingsIn, type Tracks } from './fields.tsx';
import { Form } from './form.tsx';
import { Roster } from './roster.tsx';
import { RoundPanel } from './round-panel.tsx';

const REFRESH_EVERY_MS = 2000;

interface Props {
  id: string;
  enrolled: readonly EnrolledDriver[];
  tracks: Tracks;
  call: Call;
  onRemoved(): void;
}

function planOf({ track, startsAt, sessions }: ChampionshipRound): RoundPlan {
  return { track, startsAt, sessions: sessions.map(({ raceId, penalties, ...plan }) => plan) };
}

/** One championship: its roster, its rounds and their controls, and its table. */
export function ManageChampionship({ id, enrolled, tracks, call, onRemoved }: Props) {
  const path = `championships/${encodeURIComponent(id)}`;
  const load = () => Promise.all([call<Championship>(path), call<AdminRooms>('rooms')]);
  const { answer, error, refresh } = usePolled(load, REFRESH_EVERY_MS);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Error | null>(null);
  const [editsSettings, setEditsSettings] = useState(false);
  /** With no code, the round is a new one. */
  const [draft, setDraft] = useState<{ code?: string; plan: RoundPlan } | null>(null);
  if (!answer) return error ? <Problem error={error} /> : <p class="muted">Loading…</p>;
  const [championship, { rooms }] = answer;

  const send: Call = <Answer,>(...request: Parameters<Call>) => call<Answer>(...request).finally(refresh);
  const attempt = async (action: () => Promise<unknown>) => {
    setBusy(true);
    setFailure(null);
    await action().catch(setFailure);
    setBusy(false);
  };
  const controls = { busy, send, attempt };
  const saveRound = ({ code, plan }: NonNullable<typeof draft>) =>
    (code ? send(`rounds/${code}`, 'PUT', plan) : send(`${path}/rounds`, 'POST', plan)).then(() => setDraft(null));
  const remove = () =>
    confirm(`Delete ${championship.name}, with its rounds and standings? Its races stay in the results.`) &&
    attempt(() => call(path, 'DELETE').then(onRemoved));
  const roster = <Roster key="roster" {...{ championship, enrolled, controls }} />;

  return (
    <>
      <div class="bar">
        <h2 class="championship-name">
          <bdi>{championship.name}</bdi>
        </h2>
        <a href={championshipLink(id)}>Public page</a>
      </div>
      <Problem error={error ?? failure} />
      {enrolled.length > 0 && roster}
      {championship.rounds.map((round) => (
        <RoundPanel
          key={round.code}
          {...{ championship, round, controls }}
          trackTitle={tracks.find(({ name }) => name === round.track)?.title}
          room={rooms.find(({ code }) => code === round.code)}
          onEdit={() => setDraft({ code: round.code, plan: planOf(round) })}
        />
      ))}
      <button type="button" onClick={() => setDraft({ plan: nextRound(championship.rounds.map(planOf), tracks) })}>
        Add a round
      </button>
      <Standings championship={championship} />
      {enrolled.length === 0 && roster}
      <div class="round-actions">
        <button type="button" onClick={() => setEditsSettings(true)}>
          Change name or points
        </button>
        <button type="button" class="bad" disabled={busy} onClick={remove}>
          Delete the championship
        </button>
      </div>
      {draft && (
        <Dialog title={draft.code ? 'Edit the round' : 'New round'} onClose={() => setDraft(null)}>
          <Form submitLabel="Save" onSubmit={() => saveRound(draft)}>
            <RoundFields round={draft.plan} tracks={tracks} onChange={(plan) => setDraft({ ...draft, plan })} />
          </Form>
        </Dialog>
      )}
      {editsSettings && (
        <Dialog title="Name and points" onClose={() => setEditsSettings(false)}>
          <Form
            submitLabel="Save"
            onSubmit={(form) => send(path, 'PUT', settingsIn(form)).then(() => setEditsSettings(false))}
          >
            <SettingsFields {...championship} />
            <p class="hint">New points apply to the races already run, too.</p>
          </Form>
        </Dialog>
      )}
    </>
  );
}
