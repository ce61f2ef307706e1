import { useState } from 'preact/hooks';
import { useGame } from '../game.ts';
import { SettingsButton } from '../settings.tsx';
import { NameField } from '../widgets/name-field.tsx';
import { ScreenTitle } from '../widgets/screen-title.tsx';
import { Backdrop } from './backdrop.tsx';
import { NewRoomDialog } from './new-room.tsx';
import { RoomList } from './room-list.tsx';
import './menu.css';

export function Menu() {
  const { server, preferences, prefer, join } = useGame();
  const [making, setMaking] = useState(false);
  const [code, setCode] = useState('');
  const joinByCode = (event: Event) => {
    event.preventDefault();
    // People paste the whole link as readily as the code.
    join({ to: 'code', code: (/[?&]room=(\w+)/.exec(code)?.[1] ?? code).trim().toUpperCase() });
  };
  return (
    <div class="menu">
      <Backdrop />
      <main class="stack">
        <header>
          <ScreenTitle look="wordmark">Chicane</ScreenTitle>
          <div class="kerb" />
          {server && server.name !== 'Chicane' && <h2>{server.name}</h2>}
          {server?.motd ? <p>{server.motd}</p> : <p class="tagline">Flat out with your friends.</p>}
        </header>
        <div class="stack ways-in">
          <NameField value={preferences.name} onInput={(name) => prefer({ name })} />
          <div class="drive-now">
            <button type="button" class="primary quick" onClick={() => join({ to: 'quick' })}>
              Quick race
            </button>
            <button type="button" onClick={() => join({ to: 'trial' })}>
              Time trial
            </button>
          </div>
          <div class="pair">
            <button type="button" disabled={!server} onClick={() => setMaking(true)}>
              Make a room
            </button>
            <form class="joined" onSubmit={joinByCode}>
              <input
                aria-label="Room code"
                placeholder="Room code"
                autocapitalize="characters"
                autocomplete="off"
                spellcheck={false}
                required
                value={code}
                onInput={(event) => setCode(event.currentTarget.value)}
              />
              <button type="submit">Join</button>
            </form>
          </div>
        </div>
      </main>
      <RoomList />
      <nav aria-label="More">
        <a href="results">Results</a>
        <a href="tracks">Track studio</a>
        <a href="lab">Netcode lab</a>
        <a href="survey">Group survey</a>
        <a href="doctor">Connection check</a>
        <SettingsButton />
      </nav>
      {making && server && <NewRoomDialog server={server} onClose={() => setMaking(false)} />}
    </div>
  );
}
