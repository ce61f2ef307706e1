// The worst link that a flag or a scenario file may describe.
export const MAX_RTT_MS = 2000;
export const MAX_JITTER_MS = 500;
export const MAX_LOSS_PCT = 50;
