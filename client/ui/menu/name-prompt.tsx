import { useGame } from '../game.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { NameField } from '../widgets/name-field.tsx';

/** For a newcomer who came by link. A race may take them before they reach the lobby's own field. */
export function NamePrompt({ code, onDone }: { code: string; onDone: () => void }) {
  const { preferences, prefer, join, joinFlow } = useGame();
  const submit = (event: Event) => {
    event.preventDefault();
    onDone();
    join({ to: 'code', code });
  };
  const decline = () => {
    onDone();
    joinFlow.leave();
  };
  return (
    <Dialog title="You are invited to race" onClose={decline}>
      <form class="stack" onSubmit={submit}>
        <NameField
          value={preferences.name}
          onInput={(name) => prefer({ name })}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="submit" class="primary">
          Join the room
        </button>
      </form>
    </Dialog>
  );
}
