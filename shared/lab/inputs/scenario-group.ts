// Works out every link of a scenario file. From weakest to strongest, a figure comes from a preset, from the distance
// between places, from a ping log, or from the file's own number.
import { closest } from 'fastest-levenshtein';
import type { Trace } from '../bottleneck.ts';
import { type Group, playerNames } from '../group.ts';
import type { LinkSpec } from '../link.ts';
import { accessLinks, type PlayerLinks, scenarioOf } from '../scenario.ts';
import { InputError } from './input-error.ts';
import { describePings, linkOfPings, parsePingLog } from './ping-log.ts';
import {
  CITIES,
  type Coordinates,
  DISTANCE_NOTE,
  estimatedRttMs,
  findCity,
  mostCentralCity,
  type Place,
} from './places.ts';
import { KeyError, type KeyPath, type LinkEntry, type ScenarioFile } from './scenario-schema.ts';
import { parseTrace } from './trace.ts';

/** Gives the text of a file that a scenario names, or throws an `InputError`. */
export type ReadFile = (name: string) => string;

interface Server {
  name: string | null;
  place: Place | null;
}

/** Throws a `KeyError` for what the schema alone cannot see. */
export function groupOf(file: ScenarioFile, readFile: ReadFile): Group {
  return new GroupBuilder(file, readFile).build();
}

const givesDelay = (entry: LinkEntry | undefined) => entry?.delayMs !== undefined || entry?.ping !== undefined;

function placeOf(given: string | Coordinates | undefined, keyPath: KeyPath): Place | null {
  if (given === undefined) return null;
  if (typeof given !== 'string') return { name: given.join(', '), at: given };
  const city = findCity(given);
  if (city) return city;
  const text = given.slice(0, 40);
  const nearest = closest(
    text,
    CITIES.map(({ name }) => name),
  );
  const advice = `The closest spelling is ${nearest}; any other place can be given as [latitude, longitude]`;
  throw new KeyError(keyPath, `is ${JSON.stringify(text)}, which is not a built-in city. ${advice}`);
}

class GroupBuilder {
  readonly #file: ScenarioFile;
  readonly #readFile: ReadFile;
  readonly #names: string[];
  readonly #places: (Place | null)[];
  readonly #notes = new Set<string>();
  readonly #traces = new Map<string, Trace>();
  readonly #pings = new Map<string, Partial<LinkSpec>>();

  constructor(file: ScenarioFile, readFile: ReadFile) {
    this.#file = file;
    this.#readFile = readFile;
    this.#names = playerNames(file.players.map(({ name }) => name));
    this.#places = file.players.map(({ place }, index) => placeOf(place, ['players', index, 'place']));
  }

  build(): Group {
    const servers = this.#servers();
    const links = servers.map((server) => this.#names.map((_, player) => this.#links(player, server, servers)));
    const between = this.#between(links[0]);
    const players = this.#file.players.map(({ network, link, up, down }, index) => {
      const files = [link, up, down].flatMap((entry) => [entry?.ping, entry?.trace]);
      const sources = [...new Set([network, ...files])].filter((source) => source !== undefined);
      return { name: this.#names[index], place: this.#places[index]?.name ?? null, sources };
    });
    const candidates = servers.map(({ name }, index) => ({
      server: name,
      file: null,
      scenario: { players: links[index], between },
    }));
    return { players, candidates, notes: [...this.#notes] };
  }

  #servers(): Server[] {
    const { servers, players } = this.#file;
    if (!servers) {
      const placed = this.#places.filter((place) => place !== null);
      if (players.every(({ place, server }) => !place || givesDelay(server))) return [{ name: null, place: null }];
      const place = mostCentralCity(placed);
      this.#notes.add(`No server is listed, so it is put in ${place.name}: the city nearest to its farthest player.`);
      return [{ name: place.name, place }];
    }
    const names = new Set<string>();
    return servers.map((server, index) => {
      const place = placeOf(server.place, ['servers', index, 'place']);
      const name = server.name?.trim() || place?.name;
      if (!name) throw new KeyError(['servers', index], 'must each have a name or a place');
      if (names.has(name)) throw new KeyError(['servers', index], `has two called ${JSON.stringify(name)}`);
      names.add(name);
      return { name, place };
    });
  }

  #links(index: number, server: Server, servers: readonly Server[]): PlayerLinks {
    const player = this.#file.players[index];
    const links = accessLinks(player.network ?? null);
    for (const way of ['up', 'down'] as const) {
      for (const key of ['link', way] as const) this.#apply(links[way], player[key], ['players', index, key]);
    }

    const paths = new Map(Object.entries(player.servers ?? {}));
    const unknown = [...paths.keys()].find((key) => !servers.some(({ name }) => name === key));
    if (unknown !== undefined) throw new KeyError(['players', index, 'servers', unknown], 'is not a listed server');
    const own = server.name === null ? undefined : paths.get(server.name);
    const place = this.#places[index];
    if (!givesDelay(own) && !givesDelay(player.server)) {
      if (place && server.place) {
        links.server.delayMs = this.#estimateDelayMs(place, server.place);
        if (player.link?.ping !== undefined)
          this.#notes.add(`${player.link.ping} is taken as an access link, so the distance is added to it.`);
      } else if (place || server.place || servers.length > 1) {
        const advice = 'Give both a place, or give the path a delayMs';
        throw new KeyError(['players', index], `has no path from ${this.#names[index]} to ${server.name}. ${advice}`);
      }
    }
    this.#apply(links.server, player.server, ['players', index, 'server']);
    this.#apply(links.server, own, ['players', index, 'servers', server.name ?? '']);
    return links;
  }

  /** A pair with no places and no entry takes the mean of its paths to the first server. */
  #between(links: PlayerLinks[]): LinkSpec[][] {
    const { between } = scenarioOf(links);
    const entries = (this.#file.between ?? []).map(({ players, ...entry }, index) => {
      const pair = players.map((player) => (typeof player === 'number' ? player - 1 : this.#names.indexOf(player)));
      if (pair[0] === pair[1] || !pair.every((player) => player in links)) {
        const why = `must be two different players from 1 to ${links.length}, or their names`;
        throw new KeyError(['between', index, 'players'], why);
      }
      return { pair, entry, keyPath: ['between', index] };
    });
    for (const [a, from] of this.#places.entries()) {
      for (const [b, to] of this.#places.entries()) {
        if (a === b) continue;
        const own = entries.filter(({ pair }) => pair.includes(a) && pair.includes(b));
        if (!own.some(({ entry }) => givesDelay(entry))) {
          if (from && to) between[a][b].delayMs = this.#estimateDelayMs(from, to);
          else
            this.#notes.add('A direct path that is not given is taken as the mean of its two players’ server paths.');
        }
        for (const { entry, keyPath } of own) this.#apply(between[a][b], entry, keyPath);
      }
    }
    return between;
  }

  #estimateDelayMs(from: Place, to: Place): number {
    this.#notes.add(DISTANCE_NOTE);
    return estimatedRttMs(from.at, to.at) / 2;
  }

  #apply(link: LinkSpec, { ping, trace, ...figures }: LinkEntry = {}, keyPath: KeyPath): void {
    if (ping !== undefined) {
      const measured = this.#load(this.#pings, ping, [...keyPath, 'ping'], (text) => {
        const log = parsePingLog(text, ping);
        this.#notes.add(describePings(ping, log));
        return linkOfPings(log);
      });
      Object.assign(link, measured);
    }
    if (trace !== undefined)
      link.trace = this.#load(this.#traces, trace, [...keyPath, 'trace'], (text) => parseTrace(text, trace));
    if (figures.jitterMs !== undefined) link.jitterSamplesMs = null;
    Object.assign(link, figures);
  }

  /** Reads each file once, however many links name it. */
  #load<Value>(loaded: Map<string, Value>, name: string, keyPath: KeyPath, parse: (text: string) => Value): Value {
    try {
      const value = loaded.get(name) ?? parse(this.#readFile(name));
      loaded.set(name, value);
      return value;
    } catch (error) {
      throw error instanceof InputError ? new KeyError(keyPath, `is no use: ${error.message.slice(0, -1)}`) : error;
    }
  }
}
