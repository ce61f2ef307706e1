import type { ListedRace, RaceEntry } from '../../shared/room/http-api.ts';
import { formatCount, formatGap, formatTime } from '../ui/format.ts';
import { Swatch } from '../ui/swatch.tsx';

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

/** A line about the race, which opens to its classification and every lap. */
export function Race({ race, open }: { race: ListedRace; open?: boolean }) {
  const winner = race.entries.find(({ timeMs }) => timeMs !== null);
  const fastestMs = Math.min(...race.entries.flatMap(({ lapsMs }) => lapsMs));
  const arcade = race.rules === 'arcade';
  return (
    <details class="panel race" open={open}>
      <summary>
        <h3>
          {race.trackTitle}
          {arcade && <span class="tag fastest">Arcade</span>}
          {race.selfReported && <span class="tag warn">Self-reported</span>}
        </h3>
        <time class="muted" dateTime={race.finishedAt}>
          {WHEN.format(new Date(race.finishedAt))}
        </time>
        <span class="muted gist">
          {formatCount(race.laps, 'lap')} · {formatCount(race.entries.length, 'car')} ·{' '}
          {winner ? (
            <>
              won by <bdi>{winner.name}</bdi>
            </>
          ) : race.entries[0]?.status === 'timeout' ? (
            <>
              ended before the flag, with <bdi>{race.entries[0].name}</bdi> in the lead
            </>
          ) : (
            'nobody finished'
          )}
        </span>
      </summary>
      <table>
        <thead>
          <tr>
            <th class="number">Pos</th>
            <th>Driver</th>
            <th class="number">Time</th>
            <th class="number">Best lap</th>
            {arcade && <th class="number">Drones</th>}
          </tr>
        </thead>
        <tbody>
          {race.entries.map((entry) => (
            <tr key={entry.position}>
              <td class="number">{entry.position}</td>
              <th scope="row">
                <Swatch colour={entry.colour} />
                <bdi>{entry.name}</bdi>
                {entry.bot && <span class="tag muted wide-only">Bot</span>}
                {entry.lapsMs.length > 1 && <small>{entry.lapsMs.map((lapMs) => formatTime(lapMs)).join(' · ')}</small>}
              </th>
              <td class="number">{timeOf(entry, winner)}</td>
              <td class={entry.bestLapMs === fastestMs ? 'number fastest' : 'number'}>{formatTime(entry.bestLapMs)}</td>
              {arcade && <td class="number">{entry.points}</td>}
            </tr>
          ))}
        </tbody>
      </table>
      <div class="bar">
        {race.hasReplay && (
          <a class="button primary" href={`replay?id=${race.id}`}>
            Watch replay
          </a>
        )}
        {race.selfReported && (
          <p class="muted">A peer-to-peer race: the players timed it themselves, so it sets no best lap.</p>
        )}
        <a href={`results?id=${race.id}`}>Link to this race</a>
      </div>
    </details>
  );
}

function timeOf(entry: RaceEntry, winner: RaceEntry | undefined) {
  if (entry.timeMs === null) return <abbr title="Did not finish">DNF</abbr>;
  return entry === winner ? formatTime(entry.timeMs) : formatGap(entry.timeMs - (winner?.timeMs ?? 0));
}
