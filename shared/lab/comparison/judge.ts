// Holds every player of a row to the same limits, and ranks rows by the player who is worst off.
import { ARMS } from '../arms.ts';
import { figureOf, type GameTerms, type PlayerRow, type Row } from './report.ts';
import { type LabelledFigure, written } from './wording.ts';

export interface Limit {
  figure: LabelledFigure;
  most: number;
  /** Up to here the figure is as good as can be, and does not count against anyone. */
  free?: number;
  unit: string;
  /** A clause about one player, around a figure that has its unit. */
  says(figure: string): string;
}

export function limitsOf({ toleranceM, body }: GameTerms): Limit[] {
  return [
    { figure: 'opponentErrorM.p99', most: toleranceM, unit: ' m', says: (x) => `opponents are drawn up to ${x} out` },
    // Three frames of a 60 Hz screen. With no network at all, it takes up to a tick and a frame.
    {
      figure: 'inputToOwnScreenMs.p99',
      most: 50,
      free: 25,
      unit: ' ms',
      says: (x) => `the ${body} takes up to ${x} to answer`,
    },
    { figure: 'frozenFramePct', most: 1, unit: '%', says: (x) => `opponents freeze in ${x} of frames` },
    // About two seconds in a minute.
    { figure: 'lostControlPct', most: 3, unit: '%', says: (x) => `the ${body} misses its controls in ${x} of ticks` },
    { figure: 'ownJumpsPerMinute', most: 1, unit: '', says: (x) => `the ${body} jumps ${x} times a minute` },
  ];
}

export interface PlayerJudgement {
  player: PlayerRow;
  /** A clause for each limit that is broken. */
  faults: string[];
  /** Each figure as a share of its limit, added up. */
  score: number;
}

export interface Judgement {
  row: Row;
  /** The worst off first. */
  players: PlayerJudgement[];
  goodEnough: boolean;
}

/** A smaller difference in score is noise, so of two such tunings the earlier and plainer is chosen. */
const TIE = 0.05;

/** Unlike a subtraction, it holds two infinities equal. */
const ascending = (a: number, b: number) => Number(a > b) - Number(a < b);

function judgePlayer(player: PlayerRow, limits: readonly Limit[]): PlayerJudgement {
  if (!player.opponentErrorM) return { player, faults: ['no opponent is ever shown'], score: Number.POSITIVE_INFINITY };
  const judgement: PlayerJudgement = { player, faults: [], score: 0 };
  for (const { figure, most, free = 0, unit, says } of limits) {
    const value = figureOf(player, figure) ?? 0;
    judgement.score += Math.max(value - free, 0) / most;
    if (value <= most) continue;
    // A figure that would be rounded to its limit is given in full.
    const shown = written(value) === written(most) ? value : written(value);
    judgement.faults.push(`${says(`${shown}${unit}`)} (the limit is ${written(most)}${unit})`);
  }
  return judgement;
}

/** An authority repairs a client that has gone out of step. Peers have nobody to do that. */
export const hasDesynced = ({ arm, desyncs }: Row): boolean => desyncs > 0 && !ARMS[arm].topology.hasAuthority;

export function judge(row: Row, game: GameTerms): Judgement {
  const limits = limitsOf(game);
  const fails = ({ faults }: PlayerJudgement) => Number(faults.length > 0);
  const players = row.byPlayer
    .map((player) => judgePlayer(player, limits))
    .sort((a, b) => fails(b) - fails(a) || ascending(b.score, a.score));
  return { row, players, goodEnough: row.unfinishedRaces === 0 && !hasDesynced(row) && !fails(players[0]) };
}

const byClass = (a: Judgement, b: Judgement) =>
  Number(b.goodEnough) - Number(a.goodEnough) || a.row.unfinishedRaces - b.row.unfinishedRaces;
const byMerit = (a: Judgement, b: Judgement) => byClass(a, b) || ascending(a.players[0].score, b.players[0].score);

/** Whether `a` is better than `b` by more than noise. */
export function isAhead(a: Judgement, b: Judgement): boolean {
  return (byClass(a, b) || ascending(a.players[0].score + TIE, b.players[0].score)) < 0;
}

/** For each approach with each server, its best tuning. The best of those comes first. */
export function rankChoices(judgements: readonly Judgement[]): Judgement[] {
  const choiceOf = ({ row }: Judgement) => JSON.stringify([ARMS[row.arm].approach.name, row.server, row.scenario]);
  return [...new Set(judgements.map(choiceOf))]
    .map((choice) => {
      const tunings = judgements.filter((judgement) => choiceOf(judgement) === choice);
      const [best] = tunings.toSorted(byMerit);
      return tunings.find((tuning) => !isAhead(best, tuning)) ?? best;
    })
    .sort(byMerit);
}
