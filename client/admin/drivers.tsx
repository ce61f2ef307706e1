import { useEffect, useState } from 'preact/hooks';
import type { DriverListing, DriverRecord, KeyedDriver } from '../../shared/room/drivers.ts';
import { DriverName } from '../site/driver-name.tsx';
import { Problem } from '../site/frame.tsx';
import { PersonalLink } from '../ui/driver/personal-link.tsx';
import { Dialog } from '../ui/widgets/dialog.tsx';
import type { Act } from './room.tsx';
import './moderation.css';

interface Props {
  read(path: string): Promise<DriverListing>;
  /** The list is read again whenever this changes. */
  asOf: unknown;
  busy: boolean;
  act: Act;
}

const MAX_SHOWN = 10;

export function Drivers({ read, asOf, busy, act }: Props) {
  const [search, setSearch] = useState('');
  const [listing, setListing] = useState<DriverListing & { search: string }>();
  const [error, setError] = useState<Error | null>(null);
  const [reissued, setReissued] = useState<KeyedDriver>();
  useEffect(() => {
    let wanted = true;
    read(`drivers?${new URLSearchParams({ search, limit: `${MAX_SHOWN}` })}`).then((answer) => {
      if (wanted) setListing({ ...answer, search });
      setError(null);
    }, setError);
    return () => {
      wanted = false;
    };
  }, [search, asOf]);

  function rename({ id, name }: DriverRecord) {
    const typed = prompt(`A new name for ${name}. Their results and laps take it too.`, name);
    if (typed !== null && typed !== name) void act(`drivers/${id}/rename`, 'POST', { name: typed });
  }
  async function reissue({ id, name }: DriverRecord) {
    if (!confirm(`Make a new link for ${name}? Their earlier links stop working, on every device.`)) return;
    setReissued(await act<KeyedDriver>(`drivers/${id}/reissue`, 'POST'));
  }
  function toggleBan({ id, name, bannedAt }: DriverRecord) {
    if (bannedAt) void act(`drivers/${id}/ban`, 'DELETE');
    else if (confirm(`Ban the driver ${name}, at any address?`)) void act(`drivers/${id}/ban`, 'POST');
  }

  return (
    <section class="panel" aria-labelledby="drivers">
      <div class="bar">
        <h2 id="drivers">Drivers</h2>
        <input
          type="search"
          aria-label="Find a driver"
          placeholder="Find a driver"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      <Problem error={error} />
      {listing?.total === 0 && (
        <p class="muted">
          {listing.search ? 'No driver has such a name.' : 'Players appear here after their first result.'}
        </p>
      )}
      {listing?.drivers.map((driver) => (
        <div class="moderated" key={driver.id}>
          <p>
            <DriverName name={driver.name} driverId={driver.id} />
            {driver.bannedAt && <span class="tag bad">Banned</span>}
          </p>
          <button type="button" aria-label={`Rename ${driver.name}`} disabled={busy} onClick={() => rename(driver)}>
            Rename
          </button>
          <button
            type="button"
            aria-label={`New link for ${driver.name}`}
            disabled={busy}
            onClick={() => reissue(driver)}
          >
            New link
          </button>
          <button
            type="button"
            class={driver.bannedAt ? undefined : 'bad'}
            aria-label={`${driver.bannedAt ? 'Lift the ban on' : 'Ban'} the driver ${driver.name}`}
            disabled={busy}
            onClick={() => toggleBan(driver)}
          >
            {driver.bannedAt ? 'Lift' : 'Ban'}
          </button>
        </div>
      ))}
      {listing && listing.total > MAX_SHOWN && (
        <p class="hint">Search by name for the other {listing.total - MAX_SHOWN}.</p>
      )}
      {reissued && (
        <Dialog title="New personal link" onClose={() => setReissued(undefined)}>
          <PersonalLink name={reissued.name} linkKey={reissued.key} />
          <p class="hint">Send it to them now. The server can't show it again.</p>
        </Dialog>
      )}
    </section>
  );
}
