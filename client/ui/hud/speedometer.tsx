import type { Pose } from '../../../shared/racing/sim/pose.ts';
import { BOOSTING, DRS_OPEN, SLIPSTREAM } from '../../../shared/racing/sim/state.ts';
import { formatSpeed, type SpeedUnit } from '../format.ts';
import './parts.css';

/** A little over the car's top speed. */
const FULL_SCALE_MPS = 130;

export function Speedometer({ car, units }: { car: Pose; units: SpeedUnit }) {
  const speedMps = Math.hypot(car.vx, car.vy);
  const lamp = (flag: number, name: string) => `lamp ${name}${car.flags & flag ? ' lit' : ''}`;
  return (
    <div class="speedometer">
      <div class="speed">
        <b>{formatSpeed(speedMps, units)}</b> <small>{units}</small>
      </div>
      <Gauge name="speed-gauge" share={speedMps / FULL_SCALE_MPS} />
      <div class="lamps">
        <span class={lamp(BOOSTING, 'nitro')}>Nitro</span>
        <Gauge name="nitro-gauge" share={car.nitro} />
        <span class={lamp(DRS_OPEN, 'drs')}>DRS</span>
        <span class={lamp(SLIPSTREAM, 'tow')}>Tow</span>
      </div>
    </div>
  );
}

/** A bar that fills from the left. Only a transform changes, so it needs no layout. */
export function Gauge({ name, share }: { name: string; share: number }) {
  return (
    <span class={`gauge ${name}`}>
      <i style={{ transform: `scaleX(${Math.max(0, 1 - share).toFixed(3)})` }} />
    </span>
  );
}
