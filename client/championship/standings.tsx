import type { Championship } from '../../shared/room/championship/api.ts';
import type { Standing } from '../../shared/room/championship/standings.ts';
import { DriverName } from '../site/driver-name.tsx';
import { formatPlace } from '../ui/format.ts';
import './championship.css';

/** Why a driver is ahead of the next one, if the two are level on points. */
function countbackOf(ahead: Standing, behind: Standing | undefined): string | null {
  if (behind?.points !== ahead.points || behind.position === ahead.position) return null;
  const place = ahead.finishes.findIndex((count, index) => count !== behind.finishes[index]);
  const what = place === 0 ? 'wins' : `${formatPlace(place + 1)} places`;
  return `Ahead on countback: ${what} ${ahead.finishes[place]} to ${behind.finishes[place]}`;
}

export function Standings({ championship: { id, standings, rounds, points } }: { championship: Championship }) {
  const hasBegun = standings.some(({ pointsByRound }) => pointsByRound.some((scored) => scored !== null));
  return (
    <section class="panel" aria-label="Standings">
      <div class="bar">
        <h2>Standings</h2>
        <a href={`api/championships/${id}.csv`}>Download CSV</a>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it. */}
      <div class="table-scroll" tabIndex={0}>
        <table class="points-table">
          <thead>
            <tr>
              <th class="number">Pos</th>
              <th>Driver</th>
              <th class="number">Points</th>
              {rounds.map(({ code }, index) => (
                <th class="number" key={code}>
                  <abbr title={`Round ${index + 1}`}>R{index + 1}</abbr>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {standings.map((row, index) => (
              <tr key={row.driverId}>
                <td class="number">{hasBegun ? row.position : '–'}</td>
                <th scope="row">
                  <DriverName name={row.name} driverId={row.driverId} />
                  <small class="muted">{countbackOf(row, standings[index + 1])}</small>
                </th>
                <td class="number total">{row.points}</td>
                {row.pointsByRound.map((scored, round) => (
                  <td class="number muted" key={round}>
                    {scored ?? '–'}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="hint">
        A race gives {points.join(', ')} points to cars that finish, or are still running when it ends. Drivers who are
        level are parted by wins, then by second places, and so on.
      </p>
    </section>
  );
}
