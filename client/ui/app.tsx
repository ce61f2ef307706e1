import { useErrorBoundary, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import { keyInAddress, LinkArrival } from './driver/link-arrival.tsx';
import { useDriverName } from './driver/use-driver-name.ts';
import { GameContext, type GamePage } from './game.ts';
import { destinationInAddress } from './join-flow.ts';
import { Menu } from './menu/menu.tsx';
import { NamePrompt } from './menu/name-prompt.tsx';
import { Crash, JoinNotices } from './menu/notices.tsx';
import { loadPreferences, savePreferences } from './preferences.ts';
import { Room } from './room/room.tsx';
import { useServerJson } from './server-json.ts';

/** Tracks are published and removed while the page is open. */
const SERVER_REFRESH_MS = 10_000;

export function App({ devices, sound, joinFlow }: Pick<GamePage, 'devices' | 'sound' | 'joinFlow'>) {
  const [, refresh] = useReducer<number, void>((renders) => renders + 1, 0);
  const [preferences, setPreferences] = useState(() => loadPreferences());
  const server = useServerJson<ServerInfo>('server', SERVER_REFRESH_MS).body;
  const [crash] = useErrorBoundary((error) => console.error(error));
  /** The key of the personal link that opened the page, until it has been taken in. */
  const [linkKey, setLinkKey] = useState(keyInAddress);
  /** The room that a newcomer's link names, while they are asked for a name. */
  const [invitation, setInvitation] = useState(() => (preferences.named || linkKey ? null : destinationInAddress()));
  const prefer: GamePage['prefer'] = (change) => setPreferences((before) => ({ ...before, ...change }));
  const join: GamePage['join'] = (destination) => {
    prefer({ named: true });
    joinFlow.join({ ...destination, name: preferences.name, colour: preferences.colour });
  };

  useLayoutEffect(() => {
    savePreferences(preferences);
    devices.bindings = preferences.bindings;
  }, [preferences]);
  useLayoutEffect(() => {
    joinFlow.onChange = devices.onLatestChange = refresh;
    const destination = destinationInAddress();
    if (destination && !invitation && !linkKey) join(destination);
    // A personal link that is pasted over the game's own address changes only the fragment, which loads nothing.
    window.addEventListener('hashchange', () => keyInAddress() && location.reload());
  }, []);

  const game: GamePage = { devices, sound, joinFlow, server, preferences, prefer, join };
  useDriverName(game);
  if (crash) return <Crash error={crash} />;
  return (
    <GameContext.Provider value={game}>
      {joinFlow.session ? <Room session={joinFlow.session} /> : <Menu />}
      {invitation && <NamePrompt destination={invitation} onDone={() => setInvitation(null)} />}
      {linkKey && <LinkArrival linkKey={linkKey} onDone={() => setLinkKey(null)} />}
      <JoinNotices />
    </GameContext.Provider>
  );
}
