import { log } from '../math/trig.ts';
import { MAX_RTT_MS, type PathSummary } from './messages.ts';

/** Fewer answers than this say too little of a path. A hidden tab, which probes once a second, still gets them. */
const MIN_ANSWERS = 5;

/** The round trips and the losses of the probes on one path. */
export class PathMeter {
  /** By the probe's id, in the order of sending. */
  readonly #probes = new Map<number, { sentAtMs: number; rttMs: number | null }>();

  get sent(): number {
    return this.#probes.size;
  }

  noteSent(id: number, nowMs: number): void {
    this.#probes.set(id, { sentAtMs: nowMs, rttMs: null });
  }

  noteAnswer(id: number, nowMs: number): void {
    const probe = this.#probes.get(id);
    if (probe && nowMs - probe.sentAtMs <= MAX_RTT_MS) probe.rttMs ??= nowMs - probe.sentAtMs;
  }

  /** Leaves out the probes that are too recent to be called lost. Null if too few were answered. */
  summary(nowMs: number): PathSummary | null {
    const probes = [...this.#probes.values()].filter(({ sentAtMs }) => nowMs - sentAtMs > MAX_RTT_MS);
    const rttsMs = probes.flatMap(({ rttMs }) => rttMs ?? []).sort((a, b) => a - b);
    if (rttsMs.length < MIN_ANSWERS) return null;
    const percentile = (share: number) => rttsMs[Math.floor(share * rttsMs.length)];
    const lost = probes.length - rttsMs.length;
    const bursts = probes.filter(({ rttMs }, index) => rttMs === null && probes[index - 1]?.rttMs !== null).length;
    const gapMs = (probes[probes.length - 1].sentAtMs - probes[0].sentAtMs) / (probes.length - 1);
    return {
      sent: probes.length,
      lost,
      burstMs: lost > 0 ? meanBurstMs(lost, bursts, gapMs) : 0,
      rttMs: { p5: percentile(0.05), p50: percentile(0.5), p95: percentile(0.95) },
    };
  }
}

/**
 * The lab's outages have exponential lengths, so one that took a probe takes the next with a chance of
 * exp(-gap / mean). Half a probe is added to the count, or losses that all came singly would have no length.
 */
function meanBurstMs(lost: number, bursts: number, gapMs: number): number {
  return -gapMs / log((lost - bursts + 0.5) / (lost + 1));
}
