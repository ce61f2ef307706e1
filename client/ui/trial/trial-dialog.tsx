import type { Leaderboard } from '../../../shared/room/http-api.ts';
import { formatLength, formatTime } from '../format.ts';
import { useGame } from '../game.ts';
import { useServerJson } from '../server-json.ts';
import { CopyLink } from '../widgets/copy-link.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Select } from '../widgets/fields.tsx';
import { trialLink } from './address.ts';
import { type GhostChoice, MEDAL_NAMES, type Trial } from './use-trial.ts';

const BOARD_ROWS = 100;

/** Chooses the track and the ghost, and gives the link that challenges others. */
export function TrialDialog({ trial, track, onClose }: { trial: Trial; track: string; onClose: () => void }) {
  const { server, joinFlow, join } = useGame();
  const { medals, own, rival, choice } = trial;
  const path = `leaderboards/${encodeURIComponent(track)}?limit=${BOARD_ROWS}`;
  const board = useServerJson<Leaderboard>(path, undefined, joinFlow.credentials).body;
  const option = (value: GhostChoice, label: string, timeMs?: number) =>
    [JSON.stringify(value), timeMs === undefined ? label : `${label} · ${formatTime(timeMs)}`] as const;
  const laps = [...(board?.bestLaps ?? []).entries()].filter(
    ([, { hasGhost, name }]) => hasGhost && name !== own?.name,
  );
  const isUnlisted = rival?.ghost && !laps.some(([, { name }]) => name === rival.name);
  const ghosts = [
    option({ of: 'own' }, own?.ghost ? 'Your best' : 'Your best, once you have one', own?.ghost?.lapMs),
    ...medals.map(({ metal, ghost }) => option({ of: 'medal', metal }, MEDAL_NAMES[metal], ghost.lapMs)),
    ...laps.map(([index, { name, timeMs }]) => option({ of: 'driver', name }, `${index + 1}. ${name}`, timeMs)),
    ...(isUnlisted ? [option({ of: 'driver', name: rival.name }, rival.name, rival.timeMs)] : []),
    option({ of: 'nobody' }, 'No ghost'),
  ];
  const chosen = ghosts.find(([value]) => value === JSON.stringify(choice)) ?? ghosts[0];
  return (
    <Dialog title="Time trial" onClose={onClose}>
      <button type="button" class="primary" onClick={onClose}>
        Back to the track
      </button>
      <Select label="Ghost" options={ghosts} value={chosen[0]} onChange={(value) => trial.choose(JSON.parse(value))} />
      <Select
        label="Track"
        options={(server?.tracks ?? []).map(({ name, title, lengthM }) => [name, `${title}, ${formatLength(lengthM)}`])}
        value={track}
        onChange={(next) => {
          joinFlow.leave();
          join({ to: 'trial', track: next });
        }}
      />
      <div class="field">
        <span class="caption">Beat my lap{own && `: ${formatTime(own.timeMs)}`}</span>
        {own ? (
          <CopyLink link={trialLink(track, own.name)} label="Link to beat my lap" />
        ) : (
          <p class="hint">Once you have a lap on the board, a link here lets others race its ghost.</p>
        )}
      </div>
    </Dialog>
  );
}
