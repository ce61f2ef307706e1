import type { Ban } from '../../shared/room/http-api.ts';
import { formatDateTime } from '../ui/format.ts';
import type { Act } from './room.tsx';

export function Bans({ bans, busy, act }: { bans: Ban[]; busy: boolean; act: Act }) {
  return (
    <section class="panel" aria-labelledby="bans">
      <h2 id="bans">Bans</h2>
      {bans.length === 0 && <p class="muted">No address is banned.</p>}
      {bans.map(({ address, name, bannedAt }) => (
        <div class="bar ban" key={address}>
          <div>
            {name === null ? <span class="muted">No name was recorded</span> : <bdi>{name}</bdi>}
            <small class="muted">
              <code>{address}</code> <time dateTime={bannedAt}>{formatDateTime(bannedAt)}</time>
            </small>
          </div>
          <button
            type="button"
            aria-label={`Lift the ban on ${address}`}
            disabled={busy}
            onClick={() => act(`bans/${encodeURIComponent(address)}`, 'DELETE')}
          >
            Lift
          </button>
        </div>
      ))}
    </section>
  );
}
