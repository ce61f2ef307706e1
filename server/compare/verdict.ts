// The comparison in plain words. Every claim is read off the figures.
import { ARMS } from '../../shared/lab/arms.ts';
import { type Figure, figureOf, type Row } from './report.ts';
import { written } from './wording.ts';

interface Point {
  figure: Figure;
  topic: string;
  unit: string;
  /** A smaller difference is not worth a choice, and a figure under it is not felt at all. */
  matters: number;
}

const POINTS: readonly Point[] = [
  { figure: 'inputToOwnScreenMs.p99', topic: 'how soon your own car answers', unit: ' ms', matters: 10 },
  { figure: 'inputToRemoteScreenMs.p50', topic: 'how soon others see your moves', unit: ' ms', matters: 10 },
  { figure: 'opponentErrorM.p99', topic: 'where opponents are drawn', unit: ' m off', matters: 0.1 },
  { figure: 'frozenFramePct', topic: 'smooth motion', unit: '% frozen frames', matters: 0.1 },
  { figure: 'contactDisagreementPct', topic: 'agreeing on contacts', unit: '% disputed', matters: 15 },
  { figure: 'upBytesPerS', topic: "each player's upload", unit: ' bytes/s', matters: 2000 },
];

/** Half a car's width: with opponents further off than this, wheel-to-wheel racing is guesswork. */
const CLOSE_RACING_M = 1;
const SMOOTH_PCT = 1;
const PROMPT_MS = 50;

// An arm that never got a race onto a screen has no figures, and is worse than any that has.
const errorM = (row: Row) => row.opponentErrorM?.p99 ?? Infinity;
const isPrompt = (row: Row) => (row.inputToOwnScreenMs?.p99 ?? Infinity) <= PROMPT_MS;
const isGood = (row: Row) => isPrompt(row) && errorM(row) <= CLOSE_RACING_M && (row.frozenFramePct ?? 0) <= SMOOTH_PCT;

/** Of one mode's arms, the one that draws opponents best while the own car still feels local. */
function champion(rows: readonly Row[], mode: 'server' | 'p2p'): Row | undefined {
  const candidates = rows.filter(({ arm }) => ARMS[arm].mode === mode);
  return candidates.toSorted((a, b) => Number(isPrompt(b)) - Number(isPrompt(a)) || errorM(a) - errorM(b)).at(0);
}

function fitness(row: Row): string {
  if (!row.opponentErrorM) return `${row.arm} (${row.path}) is no use here: no screen showed an opponent.`;
  const figures = `opponents are within ${written(errorM(row))} m 99% of the time, and ${written(row.frozenFramePct)}% of frames freeze`;
  const slow = isPrompt(row)
    ? ''
    : `, and the own car takes up to ${written(row.inputToOwnScreenMs?.p99)} ms to answer`;
  return `${row.arm} (${row.path}) is ${isGood(row) ? 'good' : 'not good'} enough for close racing: ${figures}${slow}.`;
}

/** A side wins a point when the gap matters, and no seed of the other side did as well as its own worst. */
function compare(server: Row, peer: Row, { figure, topic, unit, matters }: Point) {
  const [ours, theirs] = [figureOf(server, figure), figureOf(peer, figure)];
  if (ours === null || theirs === null) return [];
  const [better, worse] = ours <= theirs ? [server, peer] : [peer, server];
  const isClear = Math.abs(ours - theirs) > matters && better.spread[figure].max < worse.spread[figure].min;
  const text = `${topic} (${written(Math.min(ours, theirs))} against ${written(Math.max(ours, theirs))}${unit})`;
  return [{ winner: isClear ? better : null, text: isClear ? text : topic }];
}

function advice(server: Row, peer: Row): string {
  if (isGood(server) && isGood(peer)) {
    return 'Either will do on this network. Choose the server for results that no player can forge, and peer-to-peer to run no simulation.';
  }
  if (isGood(server)) return 'On this network, choose the server.';
  const caveat = 'if you can trust players to report their own results';
  if (isGood(peer)) return `On this network, choose peer-to-peer, ${caveat}.`;
  return `Neither races closely on this network. ${errorM(server) <= errorM(peer) ? 'The server' : 'Peer-to-peer'} draws opponents nearer the truth.`;
}

export function verdictOf(rows: readonly Row[]): string[] {
  if (rows.every(({ opponentErrorM }) => opponentErrorM === null))
    return ['No screen showed an opponent, so there is nothing to judge.'];
  const [server, peer] = [champion(rows, 'server'), champion(rows, 'p2p')];
  const fitnesses = [server, peer].flatMap((row) => (row ? [fitness(row)] : []));
  if (!server || !peer) return [...fitnesses, 'Add an arm of the other mode to compare the two.'];
  if (!server.opponentErrorM || !peer.opponentErrorM) return [...fitnesses, advice(server, peer)];

  // Cars that never touch, as when lag has made ghosts of them all, have nothing to disagree on.
  const untouched = [server, peer].filter((row) => row.contactsPerMinute === 0).map(({ arm }) => arm);
  const tested = POINTS.filter(({ figure }) => figure !== 'contactDisagreementPct' || untouched.length === 0);
  const points = tested.flatMap((point) => compare(server, peer, point));
  const line = (opening: string, winner: Row | null) => {
    const texts = points.filter((point) => point.winner === winner).map(({ text }) => text);
    return texts.length > 0 ? [`${opening} ${texts.join('; ')}.`] : [];
  };
  const relay = rows.find(
    (row) => row !== peer && row.arm === 'p2p-relay' && row.opponentErrorM && peer.path === 'direct',
  );
  return [
    ...fitnesses,
    ...line('The server wins on', server),
    ...line('Peer-to-peer wins on', peer),
    ...line('There is no clear difference in', null),
    ...(untouched.length > 0 ? [`No cars touched under ${untouched.join(' or ')}, so contacts are not compared.`] : []),
    ...(relay
      ? [
          `Peers who cannot connect directly are relayed, and then see opponents within ${written(errorM(relay))} m 99% of the time.`,
        ]
      : []),
    advice(server, peer),
  ];
}

/** One line, for one point of a sweep. */
export function briefVerdictOf(rows: readonly Row[]): string {
  const [server, peer] = [champion(rows, 'server'), champion(rows, 'p2p')];
  const opening = `At ${rows[0].rttMs} ms`;
  if (!server?.opponentErrorM || !peer?.opponentErrorM) return `${opening}: ${verdictOf(rows)[0]}`;
  const errors = [server, peer].map((row) => `${written(errorM(row))} m under ${row.arm}`).join(' and ');
  return `${opening}, opponents are within ${errors} 99% of the time. ${advice(server, peer)}`;
}
