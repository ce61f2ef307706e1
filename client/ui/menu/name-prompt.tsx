import type { Destination } from '../../../shared/room/messages.ts';
import { useGame } from '../game.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { NameField } from '../widgets/name-field.tsx';

/** For a newcomer who came by link. A race may take them before they reach the lobby's own field. */
export function NamePrompt({ destination, onDone }: { destination: Destination; onDone: () => void }) {
  const { preferences, prefer, join, joinFlow } = useGame();
  const submit = (event: Event) => {
    event.preventDefault();
    onDone();
    join(destination);
  };
  const decline = () => {
    onDone();
    joinFlow.leave();
  };
  return (
    <Dialog
      title={destination.to === 'trial' ? 'You are invited to set a lap' : 'You are invited to race'}
      onClose={decline}
    >
      <form class="stack" onSubmit={submit}>
        <NameField
          value={preferences.name}
          onInput={(name) => prefer({ name })}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="submit" class="primary">
          {destination.to === 'trial' ? 'Start the time trial' : 'Join the room'}
        </button>
      </form>
    </Dialog>
  );
}
