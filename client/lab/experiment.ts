// The experiment itself: two races in step, on one network. It runs in a worker, and reads no clock.
import type { Scenario } from '../../shared/lab/scenario.ts';
import { type Metrics, metricsOf, poolTallies, type Tally } from '../../shared/lab/tally.ts';
import { labSetup } from '../../shared/racing/lab/virtual-race.ts';
import type { Input } from '../../shared/racing/sim/input.ts';
import { ArmRunner } from './arm-runner.ts';
import { READING_MS, STEADY_MS, type StepReply, type StepRequest } from './messages.ts';
import { HOST_SLOTS, LAPS, type LabSettings, type Pair, PLAYERS, scenarioFor, trackNamed } from './settings.ts';

/** A chart's point covers this long: enough samples for a 95th percentile. */
const RECENT_MS = 1000;
/** The finish stays in view for this long before the next race. */
const FINISH_SHOWN_MS = 2500;
/** A finished race waits no longer for a bot in the other, which a dreadful link may never let finish. */
const BOT_WAIT_MS = 15_000;

export class Experiment {
  /** Both races share these link objects, so a change reaches them at once. */
  readonly #scenario = scenarioFor('lan');
  /** The network and the other settings of the last request, as JSON, by which a change is detected. */
  #network = '';
  #experiment = '';
  #restarts = 0;
  #runners: ArmRunner[] = [];
  /** By pane, the newest last. */
  #tallies: Tally[][] = [];
  #unreadMs = 0;
  #untilRestartMs = Number.POSITIVE_INFINITY;

  step({ settings, restarts, driven, stepMs, inputs }: StepRequest): StepReply {
    this.#follow(settings, restarts);
    const runners = this.#runners;
    for (const [side, runner] of runners.entries()) {
      const controls: readonly (Input | null)[] = driven[side] ? inputs : [null];
      for (const input of controls) runner.run(stepMs / controls.length, input);
    }
    this.#countDown(stepMs, driven);
    this.#unreadMs += stepMs;
    const live = driven.includes(true);
    return {
      views: runners.map((runner) => runner.view(live)),
      readings: this.#unreadMs < READING_MS ? null : this.#read(),
    };
  }

  #follow({ network, ...rest }: LabSettings, restarts: number): void {
    if (JSON.stringify(network) !== this.#network) copyLinks(this.#scenario, scenarioFor(network));
    this.#network = JSON.stringify(network);

    const experiment = JSON.stringify(rest);
    if (experiment === this.#experiment && restarts === this.#restarts && this.#untilRestartMs > 0) return;
    const setup = labSetup(trackNamed(rest.track), PLAYERS, LAPS);
    const options = { seed: rest.seed, inputDelayMs: rest.inputDelayMs, host: HOST_SLOTS[rest.host] };
    this.#runners = rest.arms.map((arm) => new ArmRunner(setup, arm, this.#scenario, options));
    if (experiment !== this.#experiment) this.#tallies = [[], []];
    this.#experiment = experiment;
    this.#restarts = restarts;
    this.#untilRestartMs = Number.POSITIVE_INFINITY;
  }

  #countDown(stepMs: number, driven: Pair<boolean>): void {
    const over = this.#runners.map((runner) => runner.isOver);
    const isVisitorRacing = over.some((isOver, side) => driven[side] && !isOver);
    if (isVisitorRacing || !over.includes(true)) {
      this.#untilRestartMs = Number.POSITIVE_INFINITY;
      return;
    }
    const longestWaitMs = over.includes(false) ? BOT_WAIT_MS : FINISH_SHOWN_MS;
    this.#untilRestartMs = Math.min(this.#untilRestartMs, longestWaitMs) - stepMs;
  }

  #read(): StepReply['readings'] {
    this.#unreadMs %= READING_MS;
    const over = (tallies: Tally[], spanMs: number): Metrics =>
      metricsOf(poolTallies(tallies.slice(-spanMs / READING_MS)));
    this.#tallies = this.#runners.map((runner, side) =>
      [...this.#tallies[side], runner.drain()].slice(-STEADY_MS / READING_MS),
    );
    return this.#tallies.map((tallies) => ({ recent: over(tallies, RECENT_MS), steady: over(tallies, STEADY_MS) }));
  }
}

function copyLinks(scenario: Scenario, wanted: Scenario): void {
  const linksOf = ({ players, between }: Scenario) => [
    ...players.flatMap(({ up, down, server }) => [up, down, server]),
    ...between.flat(),
  ];
  const wantedLinks = linksOf(wanted);
  for (const [index, link] of linksOf(scenario).entries()) Object.assign(link, wantedLinks[index]);
}
