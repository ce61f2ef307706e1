// Pacejka's magic formula on the combined slip. A tyre's force points against its slip, so what it spends on braking
// or driving it cannot spend on turning. The curve is tabulated, since it is read for every axle on every step.
import { length } from '../../math/scalar.ts';
import { atan, sin } from '../../math/trig.ts';

/** The formula's B and C. Grip peaks at a slip of 0.15 and falls gently past it, so a slide can be caught. */
const STIFFNESS = 18;
const SHAPE = 1.3;

const ENTRIES = 512;
const ENTRIES_PER_SLIP = 512;

const magicFormula = (slip: number): number => sin(SHAPE * atan(STIFFNESS * slip));

const GRIP_PER_SLIP = Float64Array.from({ length: ENTRIES + 1 }, (_, entry) =>
  entry === 0 ? STIFFNESS * SHAPE : magicFormula(entry / ENTRIES_PER_SLIP) / (entry / ENTRIES_PER_SLIP),
);
const SLIDING_GRIP = magicFormula(ENTRIES / ENTRIES_PER_SLIP);

/** The share of its peak force that a tyre gives at this slip, divided by the slip: multiply by either component. */
function gripPerSlip(slip: number): number {
  const position = slip * ENTRIES_PER_SLIP;
  if (!(position < ENTRIES)) return SLIDING_GRIP / slip;
  const entry = position | 0;
  return GRIP_PER_SLIP[entry] + (GRIP_PER_SLIP[entry + 1] - GRIP_PER_SLIP[entry]) * (position - entry);
}

/** Traction control and anti-lock brakes stop at this share of the peak, which leaves grip to steer with. */
const MAX_PEDAL_GRIP = 0.88;
const PEDAL_ENTRIES = 64;

/** The curve's inverse, by repeated substitution, which converges on its rising side. */
const SLIP_FOR_GRIP = Float64Array.from({ length: PEDAL_ENTRIES + 2 }, (_, entry) => {
  let slip = 0;
  for (let round = 0; round < 60; round++) slip = (MAX_PEDAL_GRIP * entry) / PEDAL_ENTRIES / gripPerSlip(slip);
  return slip;
});

/** The slip ratio at which the aids hold a wheel that is asked for this share of its peak force, of either sign. */
function pedalSlip(share: number): number {
  const position = Math.min(Math.abs(share) * (PEDAL_ENTRIES / MAX_PEDAL_GRIP), PEDAL_ENTRIES);
  const entry = position | 0;
  const slip = SLIP_FOR_GRIP[entry] + (SLIP_FOR_GRIP[entry + 1] - SLIP_FOR_GRIP[entry]) * (position - entry);
  return share < 0 ? -slip : slip;
}

/** Set `pedal` and `sideslip`, call `grip`, and read `along` and `across`. Forces are shares of the tyre's peak. */
export class Tyre {
  /** The force that engine and brakes ask for. */
  pedal = 0;
  /** How fast the road moves to the left under the tyre, over how fast the tyre rolls. */
  sideslip = 0;
  along = 0;
  across = 0;

  grip(): void {
    const slipRatio = pedalSlip(this.pedal);
    const perSlip = gripPerSlip(length(slipRatio, this.sideslip));
    this.along = perSlip * slipRatio;
    this.across = perSlip * this.sideslip;
  }
}
