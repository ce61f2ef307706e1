// A scenario to and from its text: YAML, and so JSON too.
import { Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import type { Group } from '../group.ts';
import { InputError } from './input-error.ts';
import { groupOf, type ReadFile } from './scenario-group.ts';
import { KeyError, type KeyPath, SCENARIO_VERSION, type ScenarioFile, scenarioSchema } from './scenario-schema.ts';

const NO_FILES: ReadFile = (name) => {
  throw new InputError(`${name} can't be read here.`);
};

/** `file` names the text in errors, which are `InputError`s. `readFile` gives the traces and ping logs that it names. */
export function parseScenario(text: string, file: string, readFile = NO_FILES): Group {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { prettyErrors: false, logLevel: 'error', lineCounter });
  const at = (offset: number) => `${file} line ${lineCounter.linePos(offset).line}`;
  /** Where a key is, or else the nearest thing around it that the file has. */
  const offsetOf = (keyPath: KeyPath): number => {
    const parent: unknown = document.getIn(keyPath.slice(0, -1), true);
    const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === keyPath.at(-1))?.key;
    const node: unknown = key || document.getIn(keyPath, true);
    return (isNode(node) ? node.range?.[0] : undefined) ?? (keyPath.length > 0 ? offsetOf(keyPath.slice(0, -1)) : 0);
  };

  const [syntax] = document.errors;
  if (syntax) {
    const cause = syntax.code.toLowerCase().replaceAll('_', ' ');
    throw new InputError(`${at(syntax.pos[0])} is not valid YAML or JSON (${cause}).`);
  }
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    throw new InputError(`${file}: ${(error as Error).message}.`);
  }
  try {
    return groupOf(checked(value), readFile);
  } catch (error) {
    if (!(error instanceof KeyError)) throw error;
    const key = error.keyPath.findLast((part) => typeof part === 'string') ?? 'the file';
    throw new InputError(`${at(offsetOf(error.keyPath))}: ${JSON.stringify(key).slice(1, -1)} ${error.message}.`);
  }
}

function checked(value: unknown): ScenarioFile {
  const { data, error } = scenarioSchema.safeParse(value);
  if (data) return data;
  // A misspelt key explains a missing one.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  throw new KeyError([...issue.path, ...(issue.code === 'unrecognized_keys' ? [issue.keys[0]] : [])], issue.message);
}

/** YAML that `parseScenario` reads, with a line for each server, player and pair. */
export function scenarioText(scenario: ScenarioFile): string {
  const document = new Document({ version: SCENARIO_VERSION, ...scenario }, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_key, map) {
      map.flow = map !== document.contents;
    },
  });
  return document.toString({ lineWidth: 0 });
}
