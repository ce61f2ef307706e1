import { render } from 'preact';
import { useEffect } from 'preact/hooks';
import type { DriverLap, DriverProfile } from '../../shared/room/drivers.ts';
import { RaceList } from '../results/race-list.tsx';
import { useApi } from '../site/api.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { useQuery } from '../site/query.ts';
import { formatPlace, formatTime } from '../ui/format.ts';
import '../results/results.css';
import './driver.css';

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'long' });

function DriverPage({ id }: { id: string }) {
  const { answer, error } = useApi<DriverProfile>(`drivers/${encodeURIComponent(id)}`);
  if (answer) return <Career driver={answer} />;
  return error ? <Problem error={error} /> : <p class="muted">Loading…</p>;
}

function Career({ driver: { id, name, createdAt, bestLaps } }: { driver: DriverProfile }) {
  const address = useQuery();
  useEffect(() => {
    document.title = `${name} · Chicane`;
  }, [name]);
  return (
    <>
      <header>
        <h2 class="driver-title">
          <bdi>{name}</bdi>
        </h2>
        <p class="muted">
          A driver here since <time dateTime={createdAt}>{DAY.format(new Date(createdAt))}</time>
        </p>
      </header>
      <div class="columns">
        <RaceList address={address} only={{ driver: id }} openFirst />
        <BestLaps laps={bestLaps} />
      </div>
    </>
  );
}

function BestLaps({ laps }: { laps: DriverLap[] }) {
  return (
    <section class="panel driver-laps" aria-labelledby="best-laps">
      <h2 id="best-laps">Best laps</h2>
      {laps.length === 0 && <p class="muted">No lap is on a leaderboard yet.</p>}
      {laps.length > 0 && (
        <table aria-labelledby="best-laps">
          <tbody>
            {laps.map(({ trackTitle, layout, rules, timeMs, raceId, rank }) => (
              <tr key={layout + rules}>
                <td class="number muted">{formatPlace(rank)}</td>
                <th scope="row">
                  {trackTitle}
                  {rules === 'arcade' && <span class="tag fastest">Arcade</span>}
                </th>
                <td class={rank === 1 ? 'number fastest' : 'number'}>
                  <a href={`results?id=${raceId}`}>{formatTime(timeMs)}</a>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

const id = new URLSearchParams(location.search).get('id');
render(
  <Frame title="Driver">
    {id ? (
      <DriverPage id={id} />
    ) : (
      <p class="panel muted">
        Choose a driver's name in the <a href="results">results</a>.
      </p>
    )}
  </Frame>,
  document.body,
);
