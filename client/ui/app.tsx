import { useErrorBoundary, useLayoutEffect, useReducer, useState } from 'preact/hooks';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import type { Devices } from '../input/devices.ts';
import { type Game, GameContext } from './game.ts';
import type { JoinFlow } from './join-flow.ts';
import { Menu } from './menu/menu.tsx';
import { Crash, JoinNotices } from './menu/notices.tsx';
import { loadPreferences, savePreferences } from './preferences.ts';
import { Room } from './room/room.tsx';
import { useServerJson } from './server-json.ts';

export function App({ devices, visit }: { devices: Devices; visit: JoinFlow }) {
  const [, refresh] = useReducer<number, void>((renders) => renders + 1, 0);
  const [preferences, setPreferences] = useState(() => loadPreferences());
  const server = useServerJson<ServerInfo>('server').body;
  const [crash] = useErrorBoundary((error) => console.error(error));
  const profile = { name: preferences.name, colour: preferences.colour };

  useLayoutEffect(() => savePreferences(preferences), [preferences]);
  useLayoutEffect(() => {
    visit.onChange = devices.onLatestChange = refresh;
    visit.arrive(profile);
  }, []);

  if (crash) return <Crash error={crash} />;
  const game: Game = {
    devices,
    visit,
    server,
    preferences,
    prefer: (change) => setPreferences((before) => ({ ...before, ...change })),
    join: (destination) => visit.join({ ...destination, ...profile }),
  };
  return (
    <GameContext.Provider value={game}>
      {visit.session ? <Room session={visit.session} /> : <Menu />}
      <JoinNotices />
    </GameContext.Provider>
  );
}
