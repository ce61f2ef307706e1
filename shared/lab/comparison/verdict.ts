// The comparison in plain words. Every claim is read off the figures.
import { formatCount } from '../../text/format-count.ts';
import { ARMS } from '../arms.ts';
import { hasDesynced, isAhead, type Judgement } from './judge.ts';
import { intendedPath } from './plan.ts';
import { type Figure, figureOf, type GameTerms, labelOf, type Row } from './report.ts';
import { gigabytes, listed, written } from './wording.ts';

/** With fewer contacts than this, one more or less swings the share that is disputed. */
const ENOUGH_CONTACTS = 20;

const approachOf = ({ row }: Judgement) => ARMS[row.arm].approach;
const capital = (text: string) => text[0].toUpperCase() + text.slice(1);

/** Such as "a dedicated server in Virginia (server-ws)". */
function nameOf({ arm, server, scenario, path }: Row): string {
  const { approach } = ARMS[arm];
  const where = server === null ? '' : ` ${intendedPath(arm) === 'relayed' ? 'through' : 'in'} ${server}`;
  const details = [arm, scenario !== null && `as in ${scenario}`, path !== intendedPath(arm) && `which ran ${path}`];
  return `${approach.name}${where} (${details.filter(Boolean).join(', ')})`;
}

/** Each approach once, with its best server. */
function bestOfEachApproach(choices: readonly Judgement[]): Judgement[] {
  return choices.filter((choice) => choices.find((other) => approachOf(other) === approachOf(choice)) === choice);
}

/** `choices` are ranked, and the first showed an opponent. */
export function recommendationText(choices: readonly Judgement[]): string {
  const [best, ...others] = bestOfEachApproach(choices);
  if (!best.goodEnough) {
    const nearest = `${nameOf(best.row)}, which ${shortcomings(best)}`;
    return choices.length > 1
      ? `Nothing is good enough for every player. The nearest is ${nearest}.`
      : `Do not choose ${nearest}.`;
  }
  if (choices.length === 1) return `${capital(nameOf(best.row))} is good enough for every player.`;
  const { caveat } = approachOf(best);
  const good = others.filter(({ goodEnough }) => goodEnough).map(({ row }) => nameOf(row));
  const also = good.length > 0 ? ` ${capital(listed(good))} ${good.length > 1 ? 'are' : 'is'} good enough too.` : '';
  return `Choose ${nameOf(best.row)}${caveat ? `, but ${caveat}` : ''}.${also}`;
}

function shortcomings({ row, players }: Judgement): string {
  const failed = players.filter(({ faults }) => faults.length > 0);
  const clauses = row.unfinishedRaces > 0 ? [`had ${formatCount(row.unfinishedRaces, 'race')} that never ended`] : [];
  if (hasDesynced(row))
    clauses.push(`went out of step: ${formatCount(row.desyncs, 'checksum')} differed between peers`);
  if (failed.length > 0) {
    const [{ player, faults }] = failed;
    const who = failed.length === players.length ? 'every player' : listed(failed.map(({ player }) => player.name));
    clauses.push(`fails ${who}: ${failed.length > 1 ? `for ${player.name}, ` : ''}${listed(faults)}`);
  }
  return clauses.join(', and ');
}

function fitness(judgement: Judgement): string {
  const name = capital(nameOf(judgement.row));
  if (!judgement.goodEnough) return `${name} ${shortcomings(judgement)}.`;
  const [{ player }] = judgement.players;
  const lost = player.lostControlPct ? `, and loses control in ${written(player.lostControlPct)}% of ticks` : '';
  const error = `sees opponents within ${written(player.opponentErrorM?.p99)} m for 99% of the time`;
  return `${name} is good enough. Its worst-off player, ${player.name}, ${error}${lost}.`;
}

function serverPlacement(choices: readonly Judgement[]): string[] {
  return bestOfEachApproach(choices).flatMap((best) => {
    const { name, needsServer, caveat } = approachOf(best);
    const rivals = choices.filter((choice) => approachOf(choice) === approachOf(best) && choice !== best);
    // This is reported for the approach that is recommended, and for any whose results can be trusted.
    if (!needsServer || rivals.length === 0 || (caveat && best !== choices[0])) return [];
    const others = listed(rivals.map(({ row }) => `${row.server}`));
    if (!isAhead(best, rivals[0]))
      return [`For ${name}, there is little to choose between ${best.row.server} and ${rivals[0].row.server}.`];
    return [`For ${name}, ${best.row.server} is a better place than ${others}.`];
  });
}

function hostAdvantage({ row, players }: Judgement): string[] {
  const host = row.byPlayer.find(({ name }) => name === row.host);
  const guest = players.find(({ player }) => player !== host)?.player;
  if (!host || !guest) return [];
  const against = (figure: Figure, unit: string) =>
    `${written(figureOf(host, figure))} ${unit} against ${written(figureOf(guest, figure))}`;
  const gaps = [
    `sees opponents within ${against('opponentErrorM.p99', 'm')}`,
    `sees their moves after ${against('inputToRemoteScreenMs.p50', 'ms')}`,
    `uploads ${against('upBytesPerS', 'bytes/s')}`,
  ];
  return [
    `Under ${labelOf(row)}, ${host.name} is the host. Beside ${guest.name}, the worst-off guest, the host ${listed(gaps)}.`,
  ];
}

/** A row wins a point when the gap is large enough to feel, and every one of its seeds beat every one of the other's. */
function headToHead(first: Row, second: Row, { toleranceM, body }: GameTerms): string[] {
  const hasContacts = [first, second].every(({ contacts }) => contacts.seen >= ENOUGH_CONTACTS);
  const points: [figure: Figure, topic: string, unit: string, leastGap: number][] = [
    ['inputToOwnScreenMs.p99', `how soon your own ${body} answers`, ' ms', 10],
    ['inputToRemoteScreenMs.p50', 'how soon others see your moves', ' ms', 10],
    ['opponentErrorM.p99', 'where opponents are drawn', ' m off', toleranceM / 10],
    ['frozenFramePct', 'smooth motion', '% frozen frames', 0.1],
    ['lostControlPct', 'keeping control', '% of ticks lost', 0.5],
    ['ownJumpsPerMinute', `jumps of your own ${body}`, ' a minute', 0.5],
    ['contactDisagreementPct', 'agreeing on contacts', '% disputed', hasContacts ? 15 : Number.POSITIVE_INFINITY],
    ['upBytesPerS', "each player's upload", ' bytes/s', 2000],
  ];
  const wins = (winner: Row, loser: Row) => {
    const topics = points.flatMap(([figure, topic, unit, leastGap]) => {
      const [ours, theirs] = [figureOf(winner, figure), figureOf(loser, figure)];
      if (ours === null || theirs === null || theirs - ours <= leastGap) return [];
      if (winner.spread[figure].max >= loser.spread[figure].min) return [];
      return [`${topic} (${written(ours)} against ${written(theirs)}${unit})`];
    });
    return topics.length > 0
      ? [`Over all players, ${labelOf(winner)} beats ${labelOf(loser)} on ${listed(topics)}.`]
      : [];
  };
  return [...wins(first, second), ...wins(second, first)];
}

function traffic(choices: readonly Judgement[], matchHours: number): string[] {
  const costs = choices.flatMap(({ row }) => {
    if (!row.serverBytesPerS || !ARMS[row.arm].approach.needsServer) return [];
    const [hour, month] = [1, matchHours].map((hours) => written(gigabytes(row.serverBytesPerS, hours)));
    return [`${hour} GB a match-hour and ${month} GB a month under ${row.arm}`];
  });
  return costs.length > 0
    ? [`At ${formatCount(matchHours, 'match-hour')} a month, the server sends ${costs.join('; ')}.`]
    : [];
}

/** All that follows the recommendation. */
export function reasons(choices: readonly Judgement[], game: GameTerms, matchHours: number): string[] {
  const approaches = bestOfEachApproach(choices);
  const [best] = approaches;
  // The question that a team starts from is whether to run a server.
  const rival = approaches.find((other) => !approachOf(other).caveat !== !approachOf(best).caveat) ?? approaches.at(1);
  return [
    ...serverPlacement(choices),
    ...choices.filter((choice) => choice !== best || best.goodEnough).map(fitness),
    ...choices.flatMap(hostAdvantage),
    ...(rival ? headToHead(best.row, rival.row, game) : []),
    ...traffic(approaches, matchHours),
  ];
}
