import type { AdminPlayer, AdminRoom, ServerInfo } from '../../shared/room/http-api.ts';
import { formatCount } from '../ui/format.ts';
import { Swatch } from '../ui/swatch.tsx';

/** Gives the server's answer, or undefined after a failure, which the page shows. */
export type Act = <Answer>(path: string, method: 'POST' | 'DELETE', body?: object) => Promise<Answer | undefined>;

interface Props {
  room: AdminRoom;
  tracks: ServerInfo['tracks'];
  /** The players of every room. */
  everyone: AdminPlayer[];
  /** An action is under way, or has only just moved the rows. */
  busy: boolean;
  act: Act;
}

const TRANSPORTS = { udp: 'UDP', ws: 'WebSocket' };

export function Room({ room, tracks, everyone, busy, act }: Props) {
  const raceIsOn = room.phase === 'countdown' || room.phase === 'racing';
  const kind = room.quick ? 'quick play' : room.private ? 'private' : 'public';
  const titleOf = (track: string) => tracks.find(({ name }) => name === track)?.title ?? track;

  function ban({ id, name, address }: AdminPlayer) {
    const others = everyone.filter((player) => player.address === address).length - 1;
    const warning = others > 0 ? ` That also removes ${formatCount(others, 'other player')} at the same address.` : '';
    if (confirm(`Ban ${name}'s address, ${address}?${warning}`)) act(`players/${id}/ban`, 'POST');
  }

  return (
    <section class="panel" aria-label={`Room ${room.code}`}>
      <div class="bar">
        <div>
          <h2>
            {room.code}
            <span class={raceIsOn ? 'tag good' : 'tag muted'}>{room.phase}</span>
          </h2>
          <p class="muted">
            {titleOf(room.track)} · {formatCount(room.laps, 'lap')} ·{' '}
            {room.mode === 'p2p' ? 'peer-to-peer' : room.rules} · {kind}
          </p>
          {room.phase !== 'lobby' && <p class="muted">Next: {titleOf(room.nextTrack)}</p>}
          {room.server && <p class="muted server">On {room.server}</p>}
        </div>
        <div class="actions">
          <select
            aria-label="Next track"
            value=""
            onChange={({ currentTarget }) =>
              act(`rooms/${room.code}/next-track`, 'POST', { track: currentTarget.value })
            }
          >
            <option value="" disabled>
              Next track…
            </option>
            {tracks.map((track) => (
              <option key={track.name} value={track.name}>
                {track.title}
              </option>
            ))}
          </select>
          <button
            type="button"
            disabled={busy || !raceIsOn}
            onClick={() =>
              confirm('End this race with the results so far?') && act(`rooms/${room.code}/end-race`, 'POST')
            }
          >
            End race
          </button>
        </div>
      </div>
      <table>
        <thead>
          <tr>
            <th>Player</th>
            <th class="wide-only">Address</th>
            <th class="number">Ping</th>
            <th>
              <span class="unseen">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {room.players.map((player) => (
            <tr key={player.id}>
              <th scope="row">
                <Swatch colour={player.colour} />
                <bdi>{player.name}</bdi>
                {player.spectating && <span class="tag muted">Watching</span>}
              </th>
              <td class="wide-only">
                <code>{player.address}</code>
              </td>
              <td class="number">
                {player.rttMs === null ? '–' : `${Math.round(player.rttMs)} ms`}
                <small class={player.transport === 'udp' ? 'muted' : 'warn'}>
                  {player.transport ? TRANSPORTS[player.transport] : 'dropped'}
                </small>
              </td>
              <td class="number">
                <button
                  type="button"
                  aria-label={`Kick ${player.name}`}
                  disabled={busy}
                  onClick={() => act(`players/${player.id}/kick`, 'POST')}
                >
                  Kick
                </button>{' '}
                <button
                  type="button"
                  class="bad"
                  aria-label={`Ban ${player.name}`}
                  disabled={busy}
                  onClick={() => ban(player)}
                >
                  Ban
                </button>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
