import type { Mode, Rules } from '../../../shared/racing/rules/setup.ts';
import { GRID_PLACES, type RaceChoice } from '../../../shared/room/view.ts';
import { formatLength } from '../format.ts';
import { useGame } from '../game.ts';
import { Choice, Select } from '../widgets/fields.tsx';
import './room.css';

const USUAL_LAPS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50];
const FIELD_SIZES = Array.from({ length: GRID_PLACES.server - 1 }, (_, index) => index + 2);

interface Props {
  mode: Mode;
  choice: RaceChoice;
  onChange: (change: Partial<RaceChoice>) => void;
}

export function RaceChoiceFields({ mode, choice, onChange }: Props) {
  const { server } = useGame();
  const lapCounts = [...new Set([...USUAL_LAPS, choice.laps])].sort((a, b) => a - b);
  // A room keeps its track even if that is taken off the server's list.
  const tracks = (server?.tracks ?? []).map(
    ({ name, title, lengthM }) => [name, `${title}, ${formatLength(lengthM)}`] as const,
  );
  return (
    <div class="race-choice">
      <Select
        label="Track"
        options={tracks.some(([name]) => name === choice.track) ? tracks : [...tracks, [choice.track, choice.track]]}
        value={choice.track}
        onChange={(track) => onChange({ track })}
      />
      <Select
        label="Laps"
        options={lapCounts.map((laps) => [laps, String(laps)])}
        value={choice.laps}
        onChange={(laps) => onChange({ laps })}
      />
      {mode === 'server' && (
        <>
          <Choice<Rules>
            label="Rules"
            options={[
              ['classic', 'Classic'],
              ['arcade', 'Arcade'],
            ]}
            hint={choice.rules === 'arcade' ? 'Rockets stun rivals. Shoot drones to score.' : undefined}
            value={choice.rules}
            onChange={(rules) => onChange({ rules })}
          />
          <Select
            label="Bots fill to"
            options={[[0, 'No bots'], ...FIELD_SIZES.map((cars) => [cars, `${cars} cars`] as const)]}
            value={choice.bots < 2 ? 0 : choice.bots}
            onChange={(bots) => onChange({ bots })}
          />
        </>
      )}
    </div>
  );
}

/** Marks what is out of the ordinary about a room. */
export function RoomTags({ mode, rules }: { mode: Mode; rules: Rules }) {
  return (
    <>
      {mode === 'p2p' && <span class="tag fastest">Peer-to-peer</span>}
      {rules === 'arcade' && <span class="tag warn">Arcade</span>}
    </>
  );
}
