// The dialogs for a join that is under way or refused, a lost session and a crash. Each offers a next step.
import { useState } from 'preact/hooks';
import type { Refusal, RefusalReason } from '../../../shared/room/refusal.ts';
import { NameTaken } from '../driver/name-taken.tsx';
import { useGame } from '../game.ts';
import { Dialog } from '../widgets/dialog.tsx';

type Recovery = 'reload' | 'retry' | 'quick' | 'none';

/** The refusals for which the default title, or a retry, would be wrong. */
const NOTICES: Partial<Record<RefusalReason, [title: string, recovery: Recovery]>> = {
  'old-version': ['New version', 'reload'],
  'bad-request': ['Could not join', 'reload'],
  'unknown-code': ['Room not found', 'quick'],
  'unknown-track': ['Track not found', 'reload'],
  full: ['Room full', 'retry'],
  banned: ['Banned', 'none'],
  'driver-banned': ['Banned', 'none'],
  'unknown-key': ['Link replaced', 'none'],
  expired: ['Connection lost', 'retry'],
  lost: ['Connection lost', 'retry'],
  idle: ['Seat given up', 'quick'],
  draining: ['Server stopping', 'quick'],
  'shut-down': ['Server shut down', 'quick'],
  kicked: ['Removed', 'none'],
  replaced: ['Playing elsewhere', 'none'],
  flooding: ['Disconnected', 'reload'],
  'room-failed': ['Room closed', 'quick'],
};

const NETWORK_FAULTS: readonly RefusalReason[] = ['unreachable', 'no-websocket', 'lost'];

export function JoinNotices() {
  const { joinFlow } = useGame();
  const { joining, refusal } = joinFlow;
  if (joining) {
    return (
      <Dialog title="Joining…" onClose={() => joinFlow.leave()}>
        <div class="kerb busy" />
      </Dialog>
    );
  }
  if (!refusal) return null;
  if (refusal.reason === 'name-taken') return <NameTaken refusal={refusal} />;
  const asksPassword = refusal.reason === 'password-needed' || refusal.reason === 'wrong-password';
  return asksPassword ? <PasswordPrompt refusal={refusal} /> : <RefusalNotice refusal={refusal} />;
}

function RefusalNotice({ refusal: { reason, message } }: { refusal: Refusal }) {
  const { joinFlow, join } = useGame();
  const [title, recovery] = NOTICES[reason] ?? ['Could not join', 'retry'];
  const buttons = {
    reload: { label: 'Reload', go: () => location.reload() },
    retry: { label: 'Try again', go: () => joinFlow.retry() },
    quick: { label: 'Quick race', go: () => join({ to: 'quick' }) },
    none: null,
  };
  const button = buttons[recovery];
  return (
    <Dialog title={title} urgent onClose={() => joinFlow.leave()}>
      <p>{message}</p>
      <div class="actions">
        {button && (
          <button type="button" class="primary" onClick={button.go}>
            {button.label}
          </button>
        )}
        {NETWORK_FAULTS.includes(reason) && (
          <a class="button" href="doctor">
            Check connection
          </a>
        )}
        <button type="button" onClick={() => joinFlow.leave()}>
          Menu
        </button>
      </div>
    </Dialog>
  );
}

function PasswordPrompt({ refusal }: { refusal: Refusal }) {
  const { joinFlow } = useGame();
  const [password, setPassword] = useState('');
  const submit = (event: Event) => {
    event.preventDefault();
    joinFlow.retry(password);
  };
  return (
    <Dialog title="Password" urgent onClose={() => joinFlow.leave()}>
      <p class={refusal.reason === 'wrong-password' ? 'bad' : ''}>{refusal.message}</p>
      <form class="joined" onSubmit={submit}>
        <input
          type="password"
          aria-label="Server password"
          autocomplete="current-password"
          required
          value={password}
          onInput={(event) => setPassword(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Join
        </button>
      </form>
    </Dialog>
  );
}

export function Crash({ error }: { error: unknown }) {
  return (
    <Dialog title="The game hit an error" urgent onClose={() => location.reload()}>
      <p>Reload the page to go on. In a race, your car waits for you for a short while.</p>
      <p class="hint">{String(error)}</p>
      <button type="button" class="primary" onClick={() => location.reload()}>
        Reload
      </button>
    </Dialog>
  );
}
