import { isDisqualified } from '../../shared/racing/rules/penalties.ts';
import type { ListedRace, RaceEntry } from '../../shared/room/http-api.ts';
import { DriverName } from '../site/driver-name.tsx';
import { PenaltyText } from '../site/penalty.tsx';
import { formatCount, formatDateTime, formatGap, formatPenalty, formatTime } from '../ui/format.ts';
import { describeLength } from '../ui/session-words.ts';
import { Swatch } from '../ui/swatch.tsx';

/** A line about the race, which opens to its classification and every lap. */
export function Race({ race, open }: { race: ListedRace; open?: boolean }) {
  const winner = race.entries.find((entry) => entry.timeMs !== null && !isDisqualified(entry));
  const fastestMs = Math.min(...race.entries.map(({ bestLapMs }) => bestLapMs ?? Infinity));
  const timed = race.kind !== 'race';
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
          {formatDateTime(race.finishedAt)}
        </time>
        <span class="muted overview">
          {describeLength(race)} · {formatCount(race.entries.length, 'car')} · {describeOutcome(race, winner)}
        </span>
      </summary>
      <table>
        <thead>
          <tr>
            <th class="number">Pos</th>
            <th>Driver</th>
            <th class="number">Time</th>
            <th class="number wide-only">Best lap</th>
            {arcade && <th class="number wide-only">Drones</th>}
          </tr>
        </thead>
        {race.entries.map((entry) => (
          <tbody key={entry.position}>
            <tr>
              <td class="number">{entry.position}</td>
              <th scope="row">
                <Swatch colour={entry.colour} />
                <DriverName name={entry.name} driverId={entry.driverId} />
                {entry.bot && <span class="tag muted wide-only">Bot</span>}
              </th>
              <td class="number">{timeOf(entry, winner, timed)}</td>
              <td class={`number wide-only ${entry.bestLapMs === fastestMs ? 'fastest' : ''}`}>
                {formatTime(entry.bestLapMs)}
              </td>
              {arcade && <td class="number wide-only">{entry.points}</td>}
            </tr>
            <Laps entry={entry} fastestMs={fastestMs} arcade={arcade} />
            {entry.penalties.map((penalty) => (
              <tr class="penalty" key={penalty.id}>
                <td />
                <td colSpan={arcade ? 4 : 3}>
                  <PenaltyText penalty={penalty} />
                </td>
              </tr>
            ))}
          </tbody>
        ))}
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
        <a href={`results?id=${race.id}`}>Link to this {timed ? 'result' : 'race'}</a>
      </div>
    </details>
  );
}

function describeOutcome({ entries, kind }: ListedRace, winner: RaceEntry | undefined) {
  const timed = kind !== 'race';
  if (winner) {
    return (
      <>
        {timed ? 'fastest lap by' : 'won by'} <bdi>{winner.name}</bdi>
      </>
    );
  }
  if (entries.some(isDisqualified)) return 'nobody with a time is classified';
  if (timed) return 'nobody set a time';
  if (entries[0]?.status !== 'timeout') return 'nobody finished';
  return (
    <>
      ended before the flag, with <bdi>{entries[0].name}</bdi> in the lead
    </>
  );
}

/** A row of its own, so that it takes no width from the name. On a phone it also stands in for the hidden columns. */
function Laps({ entry, fastestMs, arcade }: { entry: RaceEntry; fastestMs: number; arcade: boolean }) {
  const { lapsMs, invalidLaps, cutPenaltyMs, points, bot } = entry;
  if (lapsMs.length === 0 && !arcade && !bot) return null;
  return (
    <tr class={lapsMs.length > 1 || invalidLaps.length > 0 ? 'laps' : 'laps narrow-only'}>
      <td />
      <td colSpan={arcade ? 4 : 3}>
        {bot && <span class="narrow-only">Bot</span>}
        {arcade && <span class="narrow-only">{formatCount(points, 'drone')}</span>}
        {lapsMs.map((lapMs, lap) => (
          <span key={lap} class={lapMs === fastestMs ? 'fastest' : undefined}>
            {invalidLaps.includes(lap) ? (
              <s title="Off the road, so it sets no record">{formatTime(lapMs)}</s>
            ) : (
              formatTime(lapMs)
            )}
          </span>
        ))}
        {cutPenaltyMs > 0 && <span class="warn">{formatPenalty(cutPenaltyMs)} for cuts</span>}
      </td>
    </tr>
  );
}

function timeOf(entry: RaceEntry, winner: RaceEntry | undefined, timed: boolean) {
  if (isDisqualified(entry)) return <abbr title="Disqualified">DSQ</abbr>;
  if (entry.timeMs === null) return timed ? 'No time' : <abbr title="Did not finish">DNF</abbr>;
  return entry === winner ? formatTime(entry.timeMs) : formatGap(entry.timeMs - (winner?.timeMs ?? 0));
}
