// Opening a personal link.
import { useEffect, useState } from 'preact/hooks';
import { useGame } from '../game.ts';
import { destinationInAddress } from '../join-flow.ts';
import { Dialog } from '../widgets/dialog.tsx';

export function keyInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('key');
}

/** The address bar is shared as an invitation, so the key must not stay in it. */
function removeKeyFromAddress(): void {
  history.replaceState(null, '', location.pathname + location.search);
}

type Arrival = { is: 'asking' | 'unknown' } | { is: 'welcome'; name: string } | { is: 'failed'; why: string };

/** Makes the link's driver this browser's, and goes on to the room that the link names, if any. */
export function LinkArrival({ linkKey, onDone }: { linkKey: string; onDone: () => void }) {
  const { joinFlow, preferences, prefer } = useGame();
  const [arrival, setArrival] = useState<Arrival>({ is: 'asking' });

  async function open() {
    setArrival({ is: 'asking' });
    const driver = await joinFlow.keyring.adopt(linkKey);
    removeKeyFromAddress();
    if (!driver) return setArrival({ is: 'unknown' });
    const { name } = driver;
    prefer({ name, named: true });
    const destination = destinationInAddress();
    if (!destination) return setArrival({ is: 'welcome', name });
    onDone();
    joinFlow.joinAsAnother({ ...destination, name, colour: preferences.colour });
  }
  const tryToOpen = () => void open().catch((error) => setArrival({ is: 'failed', why: error.message }));
  useEffect(tryToOpen, []);

  const close = () => {
    removeKeyFromAddress();
    onDone();
    joinFlow.leave();
  };
  return (
    <Dialog title={arrival.is === 'welcome' ? 'Welcome' : 'Personal link'} onClose={close}>
      {arrival.is === 'asking' && <div class="kerb busy" />}
      {arrival.is === 'welcome' && (
        <p>
          You now race as{' '}
          <b>
            <bdi>{arrival.name}</bdi>
          </b>{' '}
          on this device.
        </p>
      )}
      {arrival.is === 'unknown' && (
        <p>This link is incomplete, is for another server, or has been replaced. Ask the host for a new one.</p>
      )}
      {arrival.is === 'failed' && <p>{arrival.why}</p>}
      {arrival.is !== 'asking' && (
        <button type="button" class="primary" onClick={arrival.is === 'failed' ? tryToOpen : close}>
          {arrival.is === 'failed' ? 'Try again' : 'Go to the menu'}
        </button>
      )}
    </Dialog>
  );
}
