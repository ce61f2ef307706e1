import { readFileSync } from 'node:fs';
import { registerHooks, stripTypeScriptTypes } from 'node:module';

/** The default export of a game's file, unchecked. */
export async function importGame(url: string): Promise<unknown> {
  // Node refuses to strip types under node_modules, which is where an installed package has its examples.
  registerHooks({
    load(at, context, next) {
      if (!at.endsWith('.ts') || !at.includes('/node_modules/')) return next(at, context);
      return { format: 'module', source: stripTypeScriptTypes(readFileSync(new URL(at), 'utf8')), shortCircuit: true };
    },
  });
  return (await import(url)).default;
}
