import type { GameTerms } from '../../lab/comparison/report.ts';
import { RACING_TOLERANCE_M } from '../sim/car.ts';

/** What a verdict needs to know of racing. */
export const RACING_TERMS: GameTerms = { name: 'racing', toleranceM: RACING_TOLERANCE_M, body: 'car' };
