// `node bin/node24.js ARGS` is `node ARGS` on Node 24. The npm scripts go through it.
import { launch, stopWithNpm } from './launcher.js';

stopWithNpm();
launch(process.argv.slice(2));
