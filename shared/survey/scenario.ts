// From a survey's measured paths to a scenario file, and to the races that are worth simulating on it.
import type { ArmName } from '../lab/arms.ts';
import { listed } from '../lab/comparison/wording.ts';
import type { ScenarioFile } from '../lab/inputs/scenario-schema.ts';
import { scenarioText } from '../lab/inputs/scenario-text.ts';
import { MAX_BURST_MS, MAX_JITTER_MS, MAX_LOSS_PCT, MAX_RTT_MS } from '../lab/scenario.ts';
import { clamp } from '../math/scalar.ts';
import type { PathSummary, SurveyedPair, SurveyResult } from './messages.ts';

export const SCENARIO_FILE = 'survey.yaml';
export const SURVEY_TRACK = 'sprint';
export const SURVEY_LAPS = 1;
/** Two uniform jitters of ±1 add up to a round trip whose 5th and 95th percentiles lie this far apart. */
const SPREAD_PER_JITTER = 4 * (1 - Math.sqrt(0.1));

/** One direction of a path. */
interface OneWay {
  delayMs: number;
  jitterMs: number;
  lossPct: number;
  burstMs: number;
}

export interface SurveyPlan {
  /** The text of a scenario file. It holds names and figures, and no address. */
  scenario: string;
  arms: ArmName[];
  seeds: number[];
  /** A sentence for each arm, or set of arms, that this group cannot use. */
  omissions: string[];
  /** Runs the very same races from the file. */
  command: string;
}

/** A round trip cannot tell its two directions apart, so they are taken as alike and independent. */
function oneWayOf({ sent, lost, burstMs, rttMs }: PathSummary): OneWay {
  return {
    delayMs: rttMs.p50 / 2,
    jitterMs: (rttMs.p95 - rttMs.p5) / SPREAD_PER_JITTER,
    lossPct: 100 * (1 - Math.sqrt(1 - lost / sent)),
    burstMs,
  };
}

function inSeries(a: OneWay, b: OneWay): OneWay {
  return {
    delayMs: a.delayMs + b.delayMs,
    jitterMs: Math.sqrt(a.jitterMs * a.jitterMs + b.jitterMs * b.jitterMs),
    lossPct: a.lossPct + b.lossPct - (a.lossPct * b.lossPct) / 100,
    burstMs: Math.max(a.burstMs, b.burstMs),
  };
}

/** Rounded, and within what a scenario file may hold. */
function entryOf({ delayMs, jitterMs, lossPct, burstMs }: OneWay) {
  const rounded = (value: number, most: number) => Number(clamp(value, 0, most).toFixed(2));
  return {
    delayMs: rounded(delayMs, MAX_RTT_MS / 2),
    jitterMs: rounded(jitterMs, MAX_JITTER_MS),
    lossPct: rounded(lossPct, MAX_LOSS_PCT),
    ...(lossPct > 0 && { burstMs: Math.round(clamp(burstMs, 1, MAX_BURST_MS)) }),
  };
}

const isDirect = ({ direct }: SurveyedPair) => typeof direct === 'object';

function scenarioFileOf({ players, pairs }: SurveyResult): string {
  const toServer = players.map(({ server }) => oneWayOf(server));
  const file: ScenarioFile = {
    players: players.map(({ name }, index) => ({ name, server: entryOf(toServer[index]) })),
    between: pairs.map(({ players: [a, b], direct }) => ({
      players: [a + 1, b + 1],
      ...entryOf(typeof direct === 'object' ? oneWayOf(direct) : inSeries(toServer[a], toServer[b])),
    })),
  };
  const relayed = pairs.filter((pair) => !isDirect(pair)).map(({ players: [a, b] }) => `[${a + 1}, ${b + 1}]`);
  const comments = [
    "Measured by Chicane's survey. Figures are for each way. Bandwidth was not measured.",
    ...(relayed.length > 0 ? [`With no direct path, these pairs go by way of the server: ${relayed.join(', ')}.`] : []),
  ];
  return comments.map((comment) => `# ${comment}\n`).join('') + scenarioText(file);
}

/** The best tuning of each approach that every player can use. */
function armsOf({ players, pairs }: SurveyResult): Pick<SurveyPlan, 'arms' | 'omissions'> {
  const withoutUdp = players.filter(({ transport }) => transport === 'ws').map(({ name }) => name);
  const arms: ArmName[] = withoutUdp.length > 0 ? ['server-ws'] : ['server', 'p2p-relay'];
  const omissions: string[] = [];
  if (withoutUdp.length > 0) {
    omissions.push(
      `UDP to the server did not work for ${listed(withoutUdp)}. So the server is simulated over a WebSocket for everyone, and relayed peer-to-peer is left out.`,
    );
  }
  if (pairs.every(isDirect)) arms.push('p2p-predicted', 'hosted', 'rollback');
  else {
    omissions.push(
      'Direct peer-to-peer, a player as host and rollback are left out, since some pairs have no measured direct path.',
    );
  }
  return { arms, omissions };
}

/**
 * The plan depends on the result alone, so every page reaches the same verdict. A race costs about the square of its
 * players to simulate, so a larger group gets fewer seeds and waits no longer. Null for fewer than two players.
 */
export function planSurvey(result: SurveyResult): SurveyPlan | null {
  const { length } = result.players;
  if (length < 2) return null;
  const seeds = length <= 3 ? [1, 2, 3] : length <= 5 ? [1, 2] : [1];
  const { arms, omissions } = armsOf(result);
  const flags = `--arms ${arms.join()} --track ${SURVEY_TRACK} --laps ${SURVEY_LAPS} --seeds ${seeds.length}`;
  const command = `npx --no-install chicane compare --scenario ${SCENARIO_FILE} ${flags}`;
  return { scenario: scenarioFileOf(result), arms, seeds, omissions, command };
}
