import { judge, rankChoices } from './judge.ts';
import type { GameTerms, JudgedRow, Recommendation, Report, Row } from './report.ts';
import { reasons, recommendationText } from './verdict.ts';
import { gigabytes, written } from './wording.ts';

/** A few evenings a week. */
export const DEFAULT_MATCH_HOURS = 100;
const ONE_SEED = 'Each arm raced once, so a close call may go the other way with another seed.';
const NOTHING_SEEN = 'No screen showed an opponent, so there is nothing to judge.';

export type ReportContext = Pick<
  Report,
  'source' | 'network' | 'track' | 'laps' | 'seeds' | 'game' | 'matchHoursPerMonth' | 'notes'
>;

/** Judges the rows of one run, or of each point of a sweep. */
export function makeReport(context: ReportContext, points: readonly (readonly Row[])[]): Report {
  const judged = points.map((rows) => judgePoint(rows, context.game, context.matchHoursPerMonth));
  const isSweep = points.length > 1;
  return {
    ...context,
    notes: [...context.notes, ...(context.seeds.length === 1 ? [ONE_SEED] : [])],
    players: points[0][0].byPlayer.length,
    arms: judged.flatMap(({ arms }) => arms),
    recommended: isSweep ? null : judged[0].recommended,
    sweep: isSweep ? judged.map(({ arms, recommended }) => ({ rttMs: arms[0].rttMs, recommended })) : null,
    verdict: isSweep
      ? judged.map(({ arms, verdict }) => `At ${written(arms[0].rttMs)} ms: ${verdict[0]}`)
      : judged[0].verdict,
  };
}

function judgePoint(rows: readonly Row[], game: GameTerms, matchHours: number) {
  const judgements = rows.map((row) => judge(row, game));
  const choices = rows.some(({ opponentErrorM }) => opponentErrorM) ? rankChoices(judgements) : [];
  const arms: JudgedRow[] = judgements.map(({ row, players, goodEnough }) => ({
    ...row,
    recommended: row === choices.at(0)?.row,
    worstPlayer: players[0].player.name,
    goodEnough,
    serverGbPerMatchHour: gigabytes(row.serverBytesPerS, 1),
    serverGbPerMonth: gigabytes(row.serverBytesPerS, matchHours),
  }));
  const best = arms.find(({ recommended }) => recommended);
  if (!best) return { arms, recommended: null, verdict: [NOTHING_SEEN] };
  const { arm, server, worstPlayer, goodEnough } = best;
  const recommended: Recommendation = { arm, server, worstPlayer, goodEnough };
  return { arms, recommended, verdict: [recommendationText(choices), ...reasons(choices, game, matchHours)] };
}
