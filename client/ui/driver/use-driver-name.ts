import { useEffect } from 'preact/hooks';
import type { GamePage } from '../game.ts';

/** Keeps the name that the browser remembers in step with the server, which may number it or have it renamed. */
export function useDriverName({ joinFlow: { session, keyring }, preferences, prefer }: GamePage): void {
  const me = session?.lobby.me;
  useEffect(() => {
    const known = keyring.find(preferences.name);
    if (!me?.driverId || (known?.driverId === me.driverId && preferences.name === me.name)) return undefined;
    let wanted = true;
    keyring.refresh(preferences.name).then(
      (driver) => wanted && driver && driver.driverId === me.driverId && prefer({ name: driver.name }),
      (error) => console.warn('The server could not be asked whose the keys are.', error),
    );
    return () => {
      wanted = false;
    };
  }, [me?.driverId, me?.name, preferences.name]);
}
