import { setImmediate } from 'node:timers/promises';

/** Lets callers go on in order, one in each turn of the event loop, so that a tick never waits behind a crowd of them. */
export function turnTaker(): () => Promise<void> {
  let lastTurn = Promise.resolve();
  return () => {
    lastTurn = lastTurn.then(() => setImmediate());
    return lastTurn;
  };
}
