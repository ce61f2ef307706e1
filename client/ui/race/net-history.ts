import type { NetStats } from '../../../shared/engine/endpoint.ts';

export const SAMPLE_MS = 200;
export const SPAN_S = 30;

export interface NetSample {
  timeS: number;
  serverRttMs: number | null;
  /** The largest since the sample before, so that no spike falls between two. Null where nothing reconciles. */
  correctionM: number | null;
  stats: NetStats;
}

/** The last half minute of a race's network figures. */
export class NetHistory {
  samples: readonly NetSample[] = [];
  #worstCorrectionM = 0;

  readonly corrected = (distanceM: number): void => {
    this.#worstCorrectionM = Math.max(this.#worstCorrectionM, distanceM);
  };

  sample(stats: NetStats, serverRttMs: number | null, nowMs: number): void {
    const timeS = nowMs / 1000;
    const correctionM = stats.correctionM === null ? null : this.#worstCorrectionM;
    this.#worstCorrectionM = 0;
    const kept = this.samples.filter((sample) => sample.timeS >= timeS - SPAN_S);
    this.samples = [...kept, { timeS, serverRttMs, correctionM, stats }];
  }
}
