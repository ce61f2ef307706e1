import type { ComponentChildren } from 'preact';
import type { Session } from '../../../shared/connection/session.ts';
import { StandingsLink } from './round.tsx';
import { startStatus } from './start-status.ts';
import './room.css';

interface Props {
  session: Session;
  /** What getting ready is called here. */
  readyLabel: string;
  /** What getting ready agrees to, where the screen does not show it otherwise. */
  nextRace?: string;
  /** Further buttons. */
  children?: ComponentChildren;
}

/** The next race's status and its Ready button, under the lobby and under the results. */
export function StartBar({ session, readyLabel, nextRace, children }: Props) {
  const { lobby, link } = session;
  const { me, ownerId, members } = lobby;
  return (
    <footer class="start-bar">
      <p>
        <span role="timer" class={link.reconnecting ? 'bad' : ''}>
          {startStatus(lobby, link.reconnecting)}
        </span>
        {nextRace && (
          <span class="next-up" role="status">
            Next: {nextRace}
          </span>
        )}
      </p>
      <div class="actions">
        {children}
        {me.id === ownerId && members.length > 1 && (
          <button type="button" onClick={() => session.start()}>
            Start now
          </button>
        )}
        {lobby.round ? (
          <StandingsLink round={lobby.round} />
        ) : (
          <button type="button" class="primary" aria-pressed={me.ready} onClick={() => session.setReady(!me.ready)}>
            {readyLabel}
          </button>
        )}
      </div>
    </footer>
  );
}
