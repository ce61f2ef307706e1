import { useState } from 'preact/hooks';
import type { AdminRooms, Ban, ServerInfo } from '../../shared/room/http-api.ts';
import { callAdmin, TOKEN_REFUSED } from '../site/admin-token.ts';
import { ApiError, useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { usePolled } from '../site/use-polled.ts';
import { formatCount } from '../ui/format.ts';
import { Bans } from './bans.tsx';
import { ChampionshipList, ChampionshipScreen } from './championships/championships.tsx';
import { Drivers } from './drivers.tsx';
import { Removals } from './removals.tsx';
import { type Act, Room } from './room.tsx';

const REFRESH_EVERY_MS = 2000;
/** An action moves the rows up, and the second half of a double click must not land on the next one's button. */
const DOUBLE_CLICK_GUARD_MS = 700;

/** The signed-in admin page. It polls the server's rooms and bans. */
export function AdminDashboard({ token, onSignOut }: { token: string; onSignOut: (why?: Error) => void }) {
  const tracks = useApi<ServerInfo>('server').answer?.tracks ?? [];
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Error | null>(null);

  const call = <Answer,>(path: string, method?: string, body?: object) => callAdmin<Answer>(token, path, method, body);

  async function load(): Promise<AdminRooms & { bans: Ban[] }> {
    try {
      // One after the other, so that a wrong token counts as one failed sign-in.
      const rooms = await call<AdminRooms>('rooms');
      const { details } = await call<{ details: Ban[] }>('bans');
      return { ...rooms, bans: details };
    } catch (error) {
      if (error instanceof ApiError && TOKEN_REFUSED.includes(error.status)) onSignOut(error);
      throw error;
    }
  }
  const { answer: view, error: outage, refresh } = usePolled(load, REFRESH_EVERY_MS);

  const act: Act = async <Answer,>(path: string, method: string, body?: object) => {
    setBusy(true);
    setFailure(null);
    const answer = await call<Answer>(path, method, body).catch((error) => void setFailure(error));
    await refresh();
    setTimeout(() => setBusy(false), DOUBLE_CLICK_GUARD_MS);
    return answer;
  };

  if (!view) return outage ? <Problem error={outage} /> : <p class="muted">Loading…</p>;
  if (new URLSearchParams(location.search).has('championship')) return <ChampionshipScreen call={call} />;
  const players = view.rooms.flatMap((room) => room.players);
  return (
    <>
      <div class="bar">
        <p>
          {formatCount(players.length, 'player')} in {formatCount(view.rooms.length, 'room')} on{' '}
          {view.servers > 1 ? formatCount(view.servers, 'server') : 'this server'}
        </p>
        <button type="button" onClick={() => onSignOut()}>
          Sign out
        </button>
      </div>
      <Problem error={outage ?? failure} />
      {view.redisDown && <p class="warn">Redis is down, so only this server's rooms are shown.</p>}
      {view.unanswered.map((address) => (
        <p class="warn server" key={address}>
          The server at {address} does not answer, so its rooms are not shown.
        </p>
      ))}
      <ChampionshipList call={call} />
      {view.rooms.map((room) => (
        <Room key={room.code} room={room} tracks={tracks} everyone={players} busy={busy} act={act} />
      ))}
      <Drivers read={call} asOf={view} busy={busy} act={act} />
      <Bans bans={view.bans} busy={busy} act={act} />
      <Removals busy={busy} act={act} />
    </>
  );
}
