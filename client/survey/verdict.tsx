import { ARMS } from '../../shared/lab/arms.ts';
import { judge } from '../../shared/lab/comparison/judge.ts';
import type { Report } from '../../shared/lab/comparison/report.ts';
import { listed, written } from '../../shared/lab/comparison/wording.ts';
import { SCENARIO_FILE, SURVEY_LAPS, type SurveyPlan } from '../../shared/survey/scenario.ts';
import { formatCount } from '../../shared/text/format-count.ts';
import { Problem } from '../site/frame.tsx';
import { useReport } from './use-report.ts';

/** The recommendation for the group, and how each choice would be for this player. */
export function Verdict({ plan, myIndex }: { plan: SurveyPlan; myIndex: number | null }) {
  const { racesDone, report, failure } = useReport(plan);
  const races = plan.arms.length * plan.seeds.length;
  return (
    <section class="panel" aria-label="Verdict">
      <h2>
        The verdict <span class="tag warn">Simulated</span>
      </h2>
      <Problem error={failure} />
      {!report && !failure && (
        <label class="field">
          Simulating race {racesDone + 1} of {races} on the measured paths
          <progress max={races} value={racesDone} />
        </label>
      )}
      {report && (
        <>
          <p class="recommendation" role="status">
            {report.verdict[0]}
          </p>
          <Choices report={report} myIndex={myIndex} />
          {report.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
          <details>
            <summary>The reasons in full</summary>
            <ul>
              {report.verdict.slice(1).map((reason) => (
                <li key={reason}>{reason}</li>
              ))}
            </ul>
          </details>
        </>
      )}
      <p class="hint">
        Nobody raced. Bots drive the game’s own netcode over a model of the measured paths, in this browser:{' '}
        {formatCount(plan.seeds.length, 'race')} of {formatCount(SURVEY_LAPS, 'lap')} for each arm, which is a netcode
        configuration under test. “Server” means one in the same place as this one.
      </p>
    </section>
  );
}

function Choices({ report: { arms, game }, myIndex }: { report: Report; myIndex: number | null }) {
  const rows = arms.toSorted((a, b) => Number(b.recommended) - Number(a.recommended));
  return (
    <ul class="choices">
      {rows.map((row) => {
        const { players } = judge(row, game);
        const failed = players.filter(({ faults }) => faults.length > 0).map(({ player }) => player.name);
        const mine = players.find(({ player }) => myIndex !== null && player === row.byPlayer[myIndex]);
        const shortfall = failed.length > 0 ? `Not good enough for ${listed(failed)}` : 'Not good enough';
        return (
          <li key={row.arm}>
            <h3>
              {ARMS[row.arm].approach.name} <code class="muted">{row.arm}</code>
            </h3>
            <p class={row.goodEnough ? 'good' : 'bad'}>
              {row.goodEnough ? 'Good enough for everyone' : shortfall}
              {row.host !== null && `, with ${row.host} as host`}.
            </p>
            {mine && (
              <p>
                <b>For you:</b>{' '}
                {mine.faults.length > 0
                  ? listed(mine.faults)
                  : `opponents are drawn within ${written(mine.player.opponentErrorM?.p99)}\u00a0m 99% of the time, and their moves show after ${written(mine.player.inputToRemoteScreenMs?.p50)}\u00a0ms`}
                .
              </p>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function ScenarioFile({ plan: { scenario, command } }: { plan: SurveyPlan }) {
  return (
    <section class="panel" aria-label="Scenario">
      <div class="bar">
        <h2>The scenario</h2>
        <a class="button" download={SCENARIO_FILE} href={`data:application/yaml,${encodeURIComponent(scenario)}`}>
          Download {SCENARIO_FILE}
        </a>
      </div>
      <p>
        The file holds names and figures, and no address. This command runs the same races from it, and gives every
        figure. Add laps, seeds or other servers from there.
      </p>
      <code class="command">{command}</code>
    </section>
  );
}
