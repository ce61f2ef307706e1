import type { RoomListing } from '../../../shared/room/messages.ts';
import { formatCount } from '../format.ts';
import { useGame } from '../game.ts';
import { RoomTags } from '../room/race-choice.tsx';
import { useServerJson } from '../server-json.ts';
import './menu.css';

const REFRESH_MS = 3000;

export function RoomList() {
  const { server, join } = useGame();
  const { body: latest, failed } = useServerJson<{ rooms: RoomListing[] }>('rooms', REFRESH_MS);
  const body = failed ? null : latest;
  const titleOf = (name: string) => server?.tracks.find((track) => track.name === name)?.title ?? name;
  return (
    <section class="panel room-list" aria-labelledby="open-rooms">
      <h2 id="open-rooms">Open rooms</h2>
      {failed && <p class="bad">The server does not answer. Trying again…</p>}
      {body?.rooms.length === 0 && <p class="muted">None yet. Start a quick race, and others can join you.</p>}
      <ul>
        {body?.rooms.map((room) => (
          <li key={room.code}>
            <div>
              <h3>
                {titleOf(room.track)} <RoomTags {...room} />
              </h3>
              <span class="hint">
                {room.players} of {room.seats} · {formatCount(room.laps, 'lap')} ·{' '}
                {room.phase === 'countdown' || room.phase === 'racing' ? 'racing now' : 'waiting'}
              </span>
            </div>
            <button
              type="button"
              disabled={room.players >= room.seats}
              onClick={() => join({ to: 'code', code: room.code })}
            >
              {room.players >= room.seats ? 'Full' : 'Join'}
              <span class="unseen"> room {room.code}</span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
