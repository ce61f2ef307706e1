// `node bin/node24.js ARGS` is `node ARGS` on Node 24. The npm scripts go through it.
import { launch } from './launcher.js';

launch(process.argv.slice(2));
