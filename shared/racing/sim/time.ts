/** A tick takes one input for each car. Race time is counted in ticks; the state of tick n holds at n / 60 s. */
export const TICKS_PER_S = 60;
export const TICK_MS = 1000 / TICKS_PER_S;

export const STEPS_PER_TICK = 4;
export const STEP_S = 1 / (TICKS_PER_S * STEPS_PER_TICK);
