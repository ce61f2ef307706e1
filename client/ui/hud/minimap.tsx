import { COLOURS } from '../../../shared/racing/rules/setup.ts';
import { GONE } from '../../../shared/racing/sim/state.ts';
import { TrackMap } from '../track-map.tsx';
import type { HudProps } from './shown-race.ts';
import './parts.css';

export function Minimap({ race, frame, focus }: HudProps) {
  // The followed car comes last, to lie on top.
  const slots = [...[...frame.cars.keys()].filter((slot) => slot !== focus), focus];
  return (
    <div class="minimap">
      <TrackMap source={race.setup.track}>
        {(project) =>
          slots.map((slot) => {
            const car = frame.cars[slot];
            if (car.flags & GONE) return null;
            const [x, y] = project(car.x, car.y);
            const fill = COLOURS[race.board.entrants[slot].colour].hex;
            const followed = slot === focus;
            return (
              <circle
                key={slot}
                class={followed ? 'followed' : ''}
                cx={x}
                cy={y}
                r={followed ? 4.2 : 2.8}
                fill={fill}
              />
            );
          })
        }
      </TrackMap>
    </div>
  );
}
