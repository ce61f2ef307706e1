import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

// This file is in server/ in a checkout, and in dist/server/ in an installed package.
const above = dirname(import.meta.dirname);

export const PACKAGE_ROOT = existsSync(join(above, 'package.json')) ? above : dirname(above);

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')).version;
