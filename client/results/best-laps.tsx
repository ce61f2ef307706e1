import { RULES, type Rules } from '../../shared/racing/rules/setup.ts';
import type { Leaderboard } from '../../shared/room/http-api.ts';
import { useApi } from '../site/api.ts';
import { DriverName } from '../site/driver-name.tsx';
import { Problem } from '../site/frame.tsx';
import { formatTime } from '../ui/format.ts';
import { trialLink } from '../ui/trial/address.ts';
import { Choice, Select } from '../ui/widgets/fields.tsx';
import type { Circuit } from './boards.ts';

interface Props {
  circuits: readonly Circuit[];
  circuit: Circuit;
  rules: Rules;
  onChange(choice: { board: string; rules: Rules | null }): void;
}

const RULES_OPTIONS = RULES.map((rules) => [rules, rules[0].toUpperCase() + rules.slice(1)] as const);

export function BestLaps({ circuits, circuit, rules, onChange }: Props) {
  const query = new URLSearchParams({ rules, ...(circuit.layout && { layout: circuit.layout }) });
  const { answer, error } = useApi<Leaderboard>(`leaderboards/${encodeURIComponent(circuit.track)}?${query}`);
  const options = circuits.map(({ key, label }) => [key, label] as const);
  const canBeRaced = rules === 'classic' && !circuit.layout;
  return (
    <section class="panel" aria-labelledby="best-laps">
      <h2 id="best-laps">Best laps</h2>
      <Select
        label="Track"
        options={options}
        value={circuit.key}
        onChange={(board) => onChange({ board, rules: null })}
      />
      <Choice
        label="Rules"
        options={RULES_OPTIONS}
        value={rules}
        onChange={(rules) => onChange({ board: circuit.key, rules })}
      />
      <Problem error={error} />
      {answer?.bestLaps.length === 0 && <p class="muted">No player has set a lap on this track under {rules} rules.</p>}
      {answer?.bestLaps[0] && (
        <table aria-labelledby="best-laps">
          <tbody>
            {answer.bestLaps.map(({ name, driverId, timeMs, raceId, hasGhost }, index, laps) => (
              <tr key={driverId ?? name}>
                <td class="number">{index + 1}</td>
                <th scope="row">
                  <DriverName name={name} driverId={driverId} />
                </th>
                <td class={index === 0 ? 'number fastest' : 'number'}>
                  <a href={`results?id=${raceId}`}>{formatTime(timeMs)}</a>
                </td>
                {canBeRaced && (
                  <td class="number">
                    {/* A ghost's link holds only a name, so of two laps under one name only the faster gets a link. */}
                    {hasGhost && laps.findIndex((lap) => lap.name === name) === index && (
                      <a href={trialLink(circuit.track, name)} aria-label={`Race the ghost of ${name}`}>
                        Beat it
                      </a>
                    )}
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
