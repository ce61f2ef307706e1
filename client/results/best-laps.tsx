import { useState } from 'preact/hooks';
import { RULES, type Rules } from '../../shared/racing/rules/setup.ts';
import type { Leaderboard } from '../../shared/room/http-api.ts';
import { useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { formatTime } from '../ui/format.ts';
import { Choice, Select } from '../ui/widgets/fields.tsx';

interface Props {
  tracks: readonly (readonly [name: string, title: string])[];
  first: string;
}

const RULES_OPTIONS = RULES.map((rules) => [rules, rules[0].toUpperCase() + rules.slice(1)] as const);

export function BestLaps({ tracks, first }: Props) {
  const [track, setTrack] = useState(first);
  const [rules, setRules] = useState<Rules>('classic');
  const { answer, error } = useApi<Leaderboard>(`leaderboards/${encodeURIComponent(track)}?rules=${rules}`);
  return (
    <section class="panel" aria-labelledby="best-laps">
      <h2 id="best-laps">Best laps</h2>
      <Select label="Track" options={tracks} value={track} onChange={setTrack} />
      <Choice label="Rules" options={RULES_OPTIONS} value={rules} onChange={setRules} />
      <Problem error={error} />
      {answer?.bestLaps.length === 0 && <p class="muted">No player has set a lap yet.</p>}
      {answer?.bestLaps[0] && (
        <table aria-labelledby="best-laps">
          <tbody>
            {answer.bestLaps.map(({ name, timeMs, raceId }, index) => (
              <tr key={name}>
                <td class="number">{index + 1}</td>
                <th scope="row">
                  <bdi>{name}</bdi>
                </th>
                <td class={index === 0 ? 'number fastest' : 'number'}>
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
