// Strips types for jest. Its sandbox makes every read of a global cost a proxy call, which slows the simulation
// many times over, so each module first binds the hot globals to constants of its own.
import { createTransformer } from '@swc/jest';

const BIND_GLOBALS =
  'const { Math, Number, Infinity, NaN, undefined, Object, Array, Map, Set, Uint8Array, Int32Array, Float64Array } = globalThis;';

const swc = createTransformer({
  jsc: { target: 'es2023', transform: { react: { runtime: 'automatic', importSource: 'preact' } } },
});
// On the first line, so that line numbers stay true.
const bind = (output) => ({ ...output, code: BIND_GLOBALS + output.code });

export default {
  getCacheKey: (...args) => swc.getCacheKey(...args),
  process: (...args) => bind(swc.process(...args)),
  processAsync: async (...args) => bind(await swc.processAsync(...args)),
};
