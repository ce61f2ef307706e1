import type { Refusal } from '../../../shared/room/refusal.ts';
import { useGame } from '../game.ts';
import { Dialog } from '../widgets/dialog.tsx';
import { NameField } from '../widgets/name-field.tsx';

export function NameTaken({ refusal }: { refusal: Refusal }) {
  const { joinFlow, preferences, prefer } = useGame();
  const submit = (event: Event) => {
    event.preventDefault();
    joinFlow.retryAs(preferences.name);
  };
  return (
    <Dialog title="Name taken" urgent onClose={() => joinFlow.leave()}>
      <p>{refusal.message}</p>
      <form class="stack" onSubmit={submit}>
        <NameField
          value={preferences.name}
          onInput={(name) => prefer({ name })}
          onFocus={(event) => event.currentTarget.select()}
        />
        <button type="submit" class="primary">
          Join under this name
        </button>
      </form>
    </Dialog>
  );
}
