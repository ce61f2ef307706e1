import { ROCKET_RELOAD_TICKS } from '../../../shared/racing/rules/arcade/rocket.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import type { HudProps } from './shown-race.ts';
import { Gauge } from './speedometer.tsx';
import './parts.css';

/** How far the followed car's next rocket is loaded, and how many drones it has shot down. */
export function RocketGauge({ race: { board, setup }, frame, focus }: HudProps) {
  const launch = board.log.findLast((event) => event.type === 'rocket' && event.slot === focus);
  const tick = setup.startTick + frame.raceTimeMs / TICK_MS;
  const loaded = launch ? (tick - launch.tick) / ROCKET_RELOAD_TICKS : 1;
  return (
    <div class="rocket-gauge lamps">
      <span class={`lamp rocket${loaded >= 1 ? ' lit' : ''}`}>Rocket</span>
      <Gauge name="reload-gauge" share={Math.max(loaded, 0)} />
      <span class="lamp">Drones</span>
      <b>{board.scores[focus].points}</b>
    </div>
  );
}
