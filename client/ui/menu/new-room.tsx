import { useState } from 'preact/hooks';
import { MAX_PEERS, type Mode } from '../../../shared/racing/rules/setup.ts';
import type { ServerInfo } from '../../../shared/room/http-api.ts';
import { useGame } from '../game.ts';
import { RaceChoiceFields } from '../room/race-choice.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { Choice, Switch } from '../widgets/fields.tsx';

const MODE_HINTS: Record<Mode, string> = {
  server: 'The server simulates every car and has the last word. Laps count for the leaderboard.',
  p2p: `Each browser simulates its own car, for up to ${MAX_PEERS} players. Peers see each other's IP addresses, and results are self-reported.`,
};

export function NewRoomDialog({ server, onClose }: { server: ServerInfo; onClose: () => void }) {
  const { join } = useGame();
  const [mode, setMode] = useState<Mode>('server');
  const [listed, setListed] = useState(false);
  const [choice, setChoice] = useState(server.defaults);
  const submit = (event: Event) => {
    event.preventDefault();
    onClose();
    join({ to: 'new', mode, private: !listed, ...choice });
  };
  return (
    <Dialog title="Make a room" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <Choice
          label="Network"
          options={[
            ['server', 'Server'],
            ['p2p', 'Peer-to-peer'],
          ]}
          hint={MODE_HINTS[mode]}
          value={mode}
          onChange={setMode}
        />
        <RaceChoiceFields mode={mode} choice={choice} onChange={(change) => setChoice({ ...choice, ...change })} />
        <Switch label="Show in the list of open rooms" value={listed} onChange={setListed} />
        <button type="submit" class="primary">
          Open the room
        </button>
      </form>
    </Dialog>
  );
}
