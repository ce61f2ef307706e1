import { COLOURS } from '../../shared/racing/rules/setup.ts';
import { type Bindings, readBindings } from '../input/bindings.ts';
import { SPEED_UNITS, type SpeedUnit } from './format.ts';
import { StoredRecord } from './storage.ts';

export const QUALITIES = ['auto', 'low', 'medium', 'high'] as const;
const LINE_AIDS = ['first-lap', 'on', 'off'] as const;

/** What a player's browser remembers between visits. */
export interface Preferences {
  name: string;
  /** False until the player has been shown the name that was made up for them, and has joined with it or changed it. */
  named: boolean;
  colour: number;
  units: SpeedUnit;
  quality: (typeof QUALITIES)[number];
  racingLine: (typeof LINE_AIDS)[number];
  nameTags: boolean;
  muted: boolean;
  /** False for a newcomer, who is shown the racing line. */
  hasLapped: boolean;
  bindings: Bindings;
}

const FORMAT_VERSION = 1;
const ADJECTIVES = ['Swift', 'Rapid', 'Turbo', 'Bold', 'Flying', 'Wild', 'Lucky', 'Nimble', 'Mighty', 'Sly', 'Keen'];
const ANIMALS = ['Otter', 'Falcon', 'Lynx', 'Hare', 'Cobra', 'Gecko', 'Puma', 'Wasp', 'Bison', 'Heron', 'Moose', 'Fox'];

const anyOf = <T>(choices: readonly T[]): T => choices[Math.floor(Math.random() * choices.length)];

/** Whether it could be one that the game made up, with or without the number that the server gives a taken one. */
export function isMadeUpName(name: string): boolean {
  const [, adjective, animal] = /^(\w+) (\w+)(?: \d+)?$/.exec(name) ?? [];
  return name.trim() === '' || (ADJECTIVES.includes(adjective) && ANIMALS.includes(animal));
}

function preferenceRecord(storage: () => Storage): StoredRecord {
  return new StoredRecord(storage, 'chicane.preferences', FORMAT_VERSION);
}

/** Each field is checked separately, so a damaged value resets only that field. */
export function loadPreferences(storage = () => localStorage, language = navigator.language): Preferences {
  const stored = preferenceRecord(storage).read();
  const choice = <T>(key: keyof Preferences, choices: readonly T[], otherwise: T): T =>
    choices.find((each) => each === stored[key]) ?? otherwise;
  const flag = (key: keyof Preferences, otherwise: boolean) => choice(key, [true, false], otherwise);
  const colours = [...COLOURS.keys()];
  const name = typeof stored.name === 'string' && stored.name.trim() ? stored.name : null;
  return {
    name: name ?? `${anyOf(ADJECTIVES)} ${anyOf(ANIMALS)}`,
    named: flag('named', name !== null),
    colour: choice('colour', colours, 0),
    units: choice('units', SPEED_UNITS, /^en-(US|GB)/.test(language) ? 'mph' : 'km/h'),
    quality: choice('quality', QUALITIES, 'auto'),
    racingLine: choice('racingLine', LINE_AIDS, 'first-lap'),
    nameTags: flag('nameTags', true),
    muted: flag('muted', false),
    hasLapped: flag('hasLapped', false),
    bindings: readBindings(stored.bindings),
  };
}

export function savePreferences(preferences: Preferences, storage = () => localStorage): void {
  preferenceRecord(storage).write(preferences);
}

export function showsRacingLine({ racingLine, hasLapped }: Preferences): boolean {
  return racingLine === 'on' || (racingLine === 'first-lap' && !hasLapped);
}
