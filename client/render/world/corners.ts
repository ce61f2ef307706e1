import { racingLine } from '../../../shared/racing/bots/racing-line.ts';
import type { Side } from '../shape.ts';
import type { Site } from './site.ts';

/** A corner is worth a warning when the racing line sheds this much speed for it. */
const HARD_BRAKING_MPS = 18;
/** The corner begins where the speed is within this factor of its slowest. */
const ENTRY_FACTOR = 1.12;

interface SlowCorner {
  entry: number;
  apex: number;
  outside: Side;
}

export function slowCorners(site: Site): SlowCorner[] {
  const { speedMps } = racingLine(site.track);
  const speedAt = (node: number) => speedMps[site.wrap(node)];
  const corners: SlowCorner[] = [];
  for (let apex = 0; apex < site.track.segments; apex++) {
    if (speedAt(apex) >= speedAt(apex - 1) || speedAt(apex) > speedAt(apex + 1)) continue;
    let fastest = apex;
    while (speedAt(fastest - 1) > speedAt(fastest)) fastest--;
    if (speedAt(fastest) - speedAt(apex) < HARD_BRAKING_MPS) continue;
    let entry = apex;
    while (entry > fastest && speedAt(entry) < speedAt(apex) * ENTRY_FACTOR) entry--;
    corners.push({ entry, apex, outside: site.track.curvature[apex] > 0 ? -1 : 1 });
  }
  return corners;
}
