import { useEffect, useState } from 'preact/hooks';
import type { AdminRoom, ServerInfo } from '../../shared/room/http-api.ts';
import { type ApiError, callApi, useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { formatCount } from '../ui/format.ts';
import { type Act, Room } from './room.tsx';

const REFRESH_EVERY_MS = 2000;
const TOKEN_REFUSED = [401, 429];

/** The rooms and the bans, kept up to date. */
export function AdminDashboard({ token, onSignOut }: { token: string; onSignOut: (why?: Error) => void }) {
  const tracks = useApi<ServerInfo>('server').answer?.tracks ?? [];
  const [view, setView] = useState<{ rooms: AdminRoom[]; bans: string[] }>();
  const [outage, setOutage] = useState<Error | null>(null);
  const [failure, setFailure] = useState<Error | null>(null);

  function call<Answer>(path: string, method = 'GET', body?: object): Promise<Answer> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return callApi(`admin/${path}`, { method, headers, body: JSON.stringify(body) });
  }

  async function refresh() {
    try {
      // One after the other, so that a wrong token costs one guess.
      const { rooms } = await call<{ rooms: AdminRoom[] }>('rooms');
      const { bans } = await call<{ bans: string[] }>('bans');
      setView({ rooms, bans });
      setOutage(null);
    } catch (error) {
      if (TOKEN_REFUSED.includes((error as ApiError).status)) onSignOut(error as ApiError);
      else setOutage(error as ApiError);
    }
  }

  useEffect(() => {
    void refresh();
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_EVERY_MS);
    return () => clearInterval(timer);
  }, []);

  const act: Act = async (path, method, body) => {
    setFailure(null);
    await call(path, method, body).catch(setFailure);
    await refresh();
  };

  if (!view) return outage ? <Problem error={outage} /> : <p class="muted">Loading…</p>;
  const players = view.rooms.flatMap((room) => room.players);
  return (
    <>
      <div class="bar">
        <p>
          {formatCount(players.length, 'player')} in {formatCount(view.rooms.length, 'room')} on this server
        </p>
        <button type="button" onClick={() => onSignOut()}>
          Sign out
        </button>
      </div>
      <Problem error={outage ?? failure} />
      {view.rooms.map((room) => (
        <Room key={room.code} room={room} tracks={tracks} everyone={players} act={act} />
      ))}
      <section class="panel" aria-labelledby="bans">
        <h2 id="bans">Bans</h2>
        {view.bans.length === 0 && <p class="muted">No address is banned.</p>}
        {view.bans.map((address) => (
          <div class="bar" key={address}>
            <code>{address}</code>
            <button
              type="button"
              aria-label={`Lift the ban on ${address}`}
              onClick={() => act(`bans/${encodeURIComponent(address)}`, 'DELETE')}
            >
              Lift
            </button>
          </div>
        ))}
      </section>
    </>
  );
}
