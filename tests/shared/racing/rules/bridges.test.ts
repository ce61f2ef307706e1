import { Arena } from '../../../../shared/racing/rules/arcade/arena.ts';
import { launchFrom } from '../../../../shared/racing/rules/arcade/rocket.ts';
import { Umpire } from '../../../../shared/racing/rules/arcade/umpire.ts';
import { createState } from '../../../../shared/racing/sim/state.ts';
import { FLYOVER, launch } from '../../../support/driving.ts';

const [bridge] = FLYOVER.relief.bridges;
const middleM = (road) => (bridge[road] + 0.5) * FLYOVER.segmentM;

/** The hits and scores of one second, with car 0 facing the crossing from the lower road. */
function outcomes({ carOn, droneOn, fire }) {
  const state = launch(createState(2), FLYOVER, 0, { distanceM: middleM('under') - 60 });
  launch(state, FLYOVER, 1, { distanceM: carOn ? middleM(carOn) : 600 });
  const arena = new Arena(FLYOVER);
  const events = [];
  let tick = 0;
  const announce = (payload) => {
    events.push({ ...payload, id: events.length, tick });
    arena.apply(events.at(-1));
  };
  const umpire = new Umpire(state, arena, announce);
  if (droneOn) announce({ type: 'drone', distanceM: middleM(droneOn), periodTicks: 6000 });
  if (fire) announce(launchFrom(state, 0, 1));
  for (tick = 1; tick <= 60; tick++) umpire.afterTick(tick, () => true);
  return events.map(({ type }) => type).filter((type) => type === 'hit' || type === 'score');
}

test.each([
  ['under', ['hit'], ['score']],
  ['over', [], []],
])(
  'rockets and drones under a bridge hit only what is on their own road: a target that passes %s',
  (road, hit, score) => {
    expect(outcomes({ fire: true, carOn: road })).toEqual(hit);
    expect(outcomes({ droneOn: 'under', carOn: road })).toEqual(hit);
    expect(outcomes({ fire: true, droneOn: road })).toEqual(score);
  },
);
