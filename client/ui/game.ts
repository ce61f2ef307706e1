import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import type { Destination } from '../../shared/room/messages.ts';
import type { Devices } from '../input/devices.ts';
import type { RaceSound } from '../sound/race-sound.ts';
import type { JoinFlow } from './join-flow.ts';
import type { Preferences } from './preferences.ts';

/** What every screen of the game page can reach. */
export interface GamePage {
  devices: Devices;
  sound: RaceSound;
  joinFlow: JoinFlow;
  /** Null until the server has answered. */
  server: ServerInfo | null;
  preferences: Preferences;
  prefer(change: Partial<Preferences>): void;
  /** Joins under the player's name and colour. */
  join(destination: Destination): void;
}

export const GameContext = createContext<GamePage | null>(null);

export function useGame(): GamePage {
  const game = useContext(GameContext);
  if (!game) throw new Error('A screen was rendered outside the App');
  return game;
}
