#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launch, runningNodeWillDo } from './launcher.js';

// A checkout runs its TypeScript as it stands. An installed package holds only the compiled copy.
const source = new URL('../server/cli/main.ts', import.meta.url);
const main = existsSync(source) ? source : new URL('../dist/server/cli/main.js', import.meta.url);

if (runningNodeWillDo) await import(main.href);
else launch([fileURLToPath(main), ...process.argv.slice(2)]);
