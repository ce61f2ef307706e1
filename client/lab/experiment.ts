// The experiment itself: two races in step, on one network. It runs in a worker, and knows no clock.
import type { Scenario } from '../../shared/lab/scenario.ts';
import { type Metrics, metricsOf, poolTallies, type Tally } from '../../shared/lab/tally.ts';
import { labSetup } from '../../shared/racing/lab/virtual-race.ts';
import type { Input } from '../../shared/racing/sim/input.ts';
import { ArmRunner } from './arm-runner.ts';
import { type Order, READING_MS, type Report, STEADY_MS } from './orders.ts';
import { LAPS, type LabSettings, type Pair, PLAYERS, scenarioFor, trackNamed } from './settings.ts';

/** A chart's point covers this long: enough samples for a 95th percentile. */
const RECENT_MS = 1000;
/** The finish stays in view for this long before the next race. */
const FAREWELL_MS = 2500;
/** A finished race waits no longer for a bot in the other, which a dreadful link may never let finish. */
const PATIENCE_MS = 15_000;

export class Experiment {
  /** Both races read these very links, so a change reaches them at once. */
  readonly #scenario = scenarioFor('lan');
  #network = '';
  #experiment = '';
  #restarts = 0;
  #rigs: ArmRunner[] = [];
  /** By pane, the newest last. */
  #tallies: Tally[][] = [];
  #unreadMs = 0;
  #untilRestartMs = Number.POSITIVE_INFINITY;

  step({ settings, restarts, driven, stepMs, inputs }: Order): Report {
    this.#follow(settings, restarts);
    const rigs = this.#rigs;
    for (const [side, rig] of rigs.entries()) {
      const controls: readonly (Input | null)[] = driven[side] ? inputs : [null];
      for (const input of controls) rig.run(stepMs / controls.length, input);
    }
    this.#countDown(stepMs, driven);
    this.#unreadMs += stepMs;
    const live = driven.includes(true);
    return { views: rigs.map((rig) => rig.view(live)), readings: this.#unreadMs < READING_MS ? null : this.#read() };
  }

  #follow({ network, ...rest }: LabSettings, restarts: number): void {
    if (JSON.stringify(network) !== this.#network) rewire(this.#scenario, scenarioFor(network));
    this.#network = JSON.stringify(network);

    const experiment = JSON.stringify(rest);
    if (experiment === this.#experiment && restarts === this.#restarts && this.#untilRestartMs > 0) return;
    const setup = labSetup(trackNamed(rest.track), PLAYERS, LAPS);
    this.#rigs = rest.arms.map((arm) => new ArmRunner(setup, arm, this.#scenario, rest.seed));
    if (experiment !== this.#experiment) this.#tallies = [[], []];
    this.#experiment = experiment;
    this.#restarts = restarts;
    this.#untilRestartMs = Number.POSITIVE_INFINITY;
  }

  #countDown(stepMs: number, driven: Pair<boolean>): void {
    const over = this.#rigs.map((rig) => rig.isOver);
    const isVisitorRacing = over.some((isOver, side) => driven[side] && !isOver);
    if (isVisitorRacing || !over.includes(true)) this.#untilRestartMs = Number.POSITIVE_INFINITY;
    else
      this.#untilRestartMs = Math.min(this.#untilRestartMs, over.includes(false) ? PATIENCE_MS : FAREWELL_MS) - stepMs;
  }

  #read(): Report['readings'] {
    this.#unreadMs %= READING_MS;
    const over = (tallies: Tally[], spanMs: number): Metrics =>
      metricsOf(poolTallies(tallies.slice(-spanMs / READING_MS)));
    this.#tallies = this.#rigs.map((rig, side) => [...this.#tallies[side], rig.drain()].slice(-STEADY_MS / READING_MS));
    return this.#tallies.map((tallies) => ({ recent: over(tallies, RECENT_MS), steady: over(tallies, STEADY_MS) }));
  }
}

function rewire(scenario: Scenario, wanted: Scenario): void {
  const linksOf = ({ players, between }: Scenario) => [
    ...players.flatMap(({ up, down, server }) => [up, down, server]),
    ...between.flat(),
  ];
  const wantedLinks = linksOf(wanted);
  for (const [index, link] of linksOf(scenario).entries()) Object.assign(link, wantedLinks[index]);
}
