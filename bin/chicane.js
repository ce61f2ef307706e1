#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { launch, moduleUrl, runningNodeWillDo, stopWithNpm } from './launcher.js';

const main = moduleUrl('server/cli/main');

stopWithNpm();
if (runningNodeWillDo) await import(main.href);
else launch([fileURLToPath(main), ...process.argv.slice(2)]);
