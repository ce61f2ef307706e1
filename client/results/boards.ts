// Which leaderboards the page offers, and which one it shows.
import { RULES, type Rules } from '../../shared/racing/rules/setup.ts';
import type { Board, ServerInfo } from '../../shared/room/http-api.ts';

/** A track as it is raced here now, or a layout that is gone and still has laps. */
export interface Circuit {
  /** What the page's address calls it. */
  key: string;
  track: string;
  label: string;
  /** Only for a layout that is no longer raced. */
  layout?: string;
}

const keyOf = ({ track, layout, removed }: Board): string => (removed ? `${track}.${layout}` : track);

export function circuitsOf({ tracks }: ServerInfo, boards: readonly Board[]): Circuit[] {
  const circuits: Circuit[] = tracks.map(({ name, title }) => ({ key: name, track: name, label: title }));
  for (const board of boards) {
    if (circuits.some(({ key }) => key === keyOf(board))) continue;
    const { track, trackTitle, layout } = board;
    const newer = circuits.filter((circuit) => circuit.track === track).length;
    const state = newer === 0 ? 'removed' : `earlier layout${newer > 1 ? ` ${newer}` : ''}`;
    circuits.push({ key: keyOf(board), track, label: `${trackTitle} (${state})`, layout });
  }
  return circuits;
}

/** The address may name a `board`, its `rules` and a `track` of races. For the rest, a board with laps is preferred. */
export function shownBoard(
  server: ServerInfo,
  boards: readonly Board[],
  query: URLSearchParams,
): { circuit: Circuit; rules: Rules } {
  const circuits = circuitsOf(server, boards);
  const chosen = circuits.find(({ key }) => key === query.get('board'));
  const filtered = circuits.find(({ track }) => track === query.get('track'));
  const chosenRules = RULES.find((rules) => rules === query.get('rules'));
  const open = boards.filter(
    (board) =>
      (chosen ? keyOf(board) === chosen.key : !filtered || board.track === filtered.track) &&
      board.rules === (chosenRules ?? board.rules),
  );
  const { defaults } = server;
  const preference = ({ track, rules, removed }: Board) =>
    4 * Number(!removed) + 2 * Number(rules === defaults.rules) + Number(track === defaults.track);
  const board = open.toSorted((a, b) => preference(b) - preference(a)).at(0);
  const key = board ? keyOf(board) : ((chosen ?? filtered)?.key ?? defaults.track);
  return {
    circuit: circuits.find((circuit) => circuit.key === key) ?? circuits[0],
    rules: chosenRules ?? board?.rules ?? defaults.rules,
  };
}
