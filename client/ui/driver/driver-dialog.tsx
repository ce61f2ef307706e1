import { useEffect, useState } from 'preact/hooks';
import { driverPage } from '../../site/driver-name.tsx';
import { useGame } from '../game.ts';
import { Dialog } from '../widgets/dialog.tsx';
import type { NamedKey } from './keyring.ts';
import { PersonalLink } from './personal-link.tsx';

export function DriverButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Your personal link
      </button>
      {open && <DriverDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** It asks the server each time, so that it never shows a link that has been replaced. */
function DriverDialog({ onClose }: { onClose: () => void }) {
  const { joinFlow, preferences } = useGame();
  const [answer, setAnswer] = useState<{ driver?: NamedKey; error?: Error }>();
  useEffect(() => {
    joinFlow.keyring.refresh(preferences.name).then(
      (driver) => setAnswer({ driver }),
      (error) => setAnswer({ error }),
    );
  }, []);
  const driver = answer?.driver;
  return (
    <Dialog title="Your personal link" onClose={onClose}>
      {!answer && <div class="kerb busy" />}
      {answer?.error && <p class="bad">{answer.error.message}</p>}
      {answer && !answer.error && !driver && (
        <p>
          This device has no link for <bdi>{preferences.name}</bdi>. A name that is free becomes yours with your first
          race or timed lap, and your link then appears here.
        </p>
      )}
      {driver?.driverId && (
        <>
          <PersonalLink name={driver.name} linkKey={driver.key} />
          <a class="button" href={driverPage(driver.driverId)} target="_blank" rel="noopener">
            Your races and best laps
          </a>
        </>
      )}
    </Dialog>
  );
}
