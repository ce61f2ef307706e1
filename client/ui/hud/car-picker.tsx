import { liveOrder } from '../../../shared/racing/rules/places.ts';
import { GONE } from '../../../shared/racing/sim/state.ts';
import { useShortcuts } from '../shortcuts.ts';
import { Swatch } from '../swatch.tsx';
import type { HudProps } from './shown-race.ts';
import './parts.css';

/** The car that many places behind the followed one, round the field. With no car left, the followed one. */
export function carBehind({ race, frame, focus }: HudProps, places: number): number {
  const order = liveOrder(race.board, race.track, frame.cars).filter((slot) => !(frame.cars[slot].flags & GONE));
  return order.at((order.indexOf(focus) + places) % order.length) ?? focus;
}

/** Steps the camera through the field, by its buttons or the left and right arrows. */
export function CarPicker({ race, frame, focus, onPick }: HudProps & { onPick: (slot: number) => void }) {
  const step = (places: number) => onPick(carBehind({ race, frame, focus }, places));
  useShortcuts({ ArrowLeft: () => step(-1), ArrowRight: () => step(1) });

  const { name, colour } = race.board.entrants[focus];
  return (
    <div class="car-picker">
      <button type="button" aria-label="Watch the car ahead" onClick={() => step(-1)}>
        ‹
      </button>
      <output>
        <span class="caption">Watching</span>
        <span class="watched">
          <Swatch colour={colour} />
          <bdi>{name}</bdi>
        </span>
      </output>
      <button type="button" aria-label="Watch the car behind" onClick={() => step(1)}>
        ›
      </button>
    </div>
  );
}
