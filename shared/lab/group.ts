import { InputError } from './inputs/input-error.ts';
import type { Scenario } from './scenario.ts';

export interface Player {
  name: string;
  place: string | null;
  /** The preset, ping logs and traces that the access link came from. */
  sources: string[];
}

/** A group's network, with the server in one place. */
export interface Candidate {
  /** Null where there is only one, and nothing names it. */
  server: string | null;
  /** Which of several scenario files it is from, where their direct paths differ. */
  file: string | null;
  scenario: Scenario;
}

/** The people who want to play together, and the servers that they could use. */
export interface Group {
  players: Player[];
  candidates: Candidate[];
  /** What was assumed, in sentences. */
  notes: string[];
}

/** A name for everyone, and no two alike. */
export function playerNames(given: readonly (string | undefined)[]): string[] {
  const names = given.map((name, index) => name?.trim() || `Player ${index + 1}`);
  return names.map((name, index) => (names.indexOf(name) < index ? `${name} (${index + 1})` : name));
}

/** Players with no names or places, and one server. */
export function anonymousGroup(scenario: Scenario, sources: string[] = []): Group {
  const players = playerNames(scenario.players.map(() => undefined)).map((name) => ({ name, place: null, sources }));
  return { players, candidates: [{ server: null, file: null, scenario }], notes: [] };
}

/** Joins the scenario files of one group, by their names. A server that its file leaves unnamed takes the file's. */
export function joinGroups(groups: ReadonlyMap<string, Group>): Group {
  const [[firstFile, first], ...others] = groups;
  if (others.length === 0) return first;
  const accessOf = ({ players, candidates }: Group) =>
    JSON.stringify(candidates[0].scenario.players.map(({ up, down }, index) => [players[index].name, up, down]));
  const directOf = ({ candidates }: Group) =>
    JSON.stringify(candidates[0].scenario.between.map((paths, from) => paths.toSpliced(from, 1)));
  for (const [file, group] of others) {
    if (accessOf(group) === accessOf(first)) continue;
    throw new InputError(
      `The scenarios ${firstFile} and ${file} differ in their players or their access links, so no one verdict holds for both. Compare them in separate runs.`,
    );
  }
  const sharesDirectPaths = others.every(([, group]) => directOf(group) === directOf(first));
  const names = [...groups.values()].flatMap(({ candidates }) => candidates.map(({ server }) => server));
  const candidates = [...groups].flatMap(([file, group]) =>
    group.candidates.map(({ server, scenario }) => {
      const isUnique = names.indexOf(server) === names.lastIndexOf(server);
      const name = server === null ? file : isUnique ? server : `${server} (${file})`;
      return { server: name, file: sharesDirectPaths ? null : file, scenario };
    }),
  );
  return {
    players: first.players,
    candidates,
    notes: [...new Set([...groups.values()].flatMap(({ notes }) => notes))],
  };
}
