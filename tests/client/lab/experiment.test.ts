import { Experiment } from '../../../client/lab/experiment.ts';
import { DEFAULT_SETTINGS, OWN_SLOT } from '../../../client/lab/settings.ts';
import { NEUTRAL_INPUT, packInput } from '../../../shared/racing/sim/input.ts';

const STEP_MS = 1000 / 60;
const GAS = packInput({ throttle: 1 });

/** Returns a function that runs the experiment on, as a page at 60 Hz would. What it is told to change stays changed. */
function startExperiment(settings = {}) {
  const experiment = new Experiment();
  const request = {
    settings: { ...DEFAULT_SETTINGS, ...settings },
    restarts: 0,
    driven: [false, false],
    stepMs: STEP_MS,
    inputs: [NEUTRAL_INPUT],
  };
  return (forMs, { network = request.settings.network, ...changes } = {}) => {
    Object.assign(request, changes, { settings: { ...request.settings, network } });
    const replies = Array.from({ length: Math.ceil(forMs / request.stepMs) }, () => experiment.step(request));
    const readings = replies.findLast((reply) => reply.readings)?.readings;
    return { replies, views: replies.at(-1).views, readings };
  };
}

const speedOf = ({ frame }) => Math.hypot(frame.cars[OWN_SLOT].vx, frame.cars[OWN_SLOT].vy);

test('one arm in both panes gives the very same race, by the bot or by the visitor', () => {
  const run = startExperiment({ arms: ['server', 'server'] });
  for (const changes of [{}, { driven: [true, true], inputs: [GAS] }]) {
    const { views } = run(3000, changes);
    expect(speedOf(views[0])).toBeGreaterThan(1);
    expect(views[0]).toEqual(views[1]);
  }
});

test.each(['server', 'server-thin', 'p2p', 'rollback'])(
  'under %s the outlines are as far from the cars as the meter says',
  (arm) => {
    const run = startExperiment({ arms: [arm, 'p2p'] });
    run(3000, { stepMs: 50 });
    const { replies, readings } = run(5000);
    const views = replies.map((reply) => reply.views[0]);
    const errorsM = views
      .flatMap(({ frame: { cars }, outlines }) =>
        outlines.flatMap((truth, slot) => (truth ? [Math.hypot(truth.x - cars[slot].x, truth.y - cars[slot].y)] : [])),
      )
      .sort((a, b) => a - b);
    const { p50 } = readings[0].steady.opponentErrorM;
    expect(errorsM).toHaveLength(5 * views.length);
    expect(Math.abs(errorsM[errorsM.length >> 1] - p50)).toBeLessThan(0.02 + 0.1 * p50);
    expect(views.filter(({ outlineAgeMs }) => outlineAgeMs === 0).length).toBeGreaterThan(0.9 * views.length);
  },
);

test('the visitor drives only the chosen pane, and the bot takes the car back', () => {
  const run = startExperiment();
  const parked = run(4000, { driven: [false, true] }).views;
  expect(speedOf(parked[0])).toBeGreaterThan(10);
  expect(speedOf(parked[1])).toBeLessThan(1);
  expect(speedOf(run(2000, { driven: [false, false] }).views[1])).toBeGreaterThan(10);
});

test('a key shows within two frames on a predicted screen, and after a round trip on a thin one', () => {
  const run = startExperiment({ arms: ['server', 'server-thin'] });
  run(3000, { driven: [true, true] });
  const { replies, readings, views } = run(1000, { inputs: [GAS] });
  const framesUntilShown = (side) =>
    1 + replies.findIndex(({ views }) => views[side].frame.cars[OWN_SLOT].throttle > 0);
  expect([1, 2]).toContain(framesUntilShown(0));
  expect(framesUntilShown(1) * STEP_MS).toBeGreaterThan(100);
  expect(readings[0].steady.inputToOwnScreenMs.p50).toBeLessThan(25);
  expect(readings[1].steady.inputToOwnScreenMs.p50).toBeGreaterThan(100);
  // Only the predicted screen is ahead of the truth, and its outlines say so.
  expect(views[0].outlineAgeMs).toBeGreaterThan(50);
  expect(views[1].outlineAgeMs).toBeLessThan(20);
});

test('a visitor drives as the host or as a guest, and the host guesses less, loses nothing and uploads more', () => {
  const network = { rttMs: 500, peerRttMs: 120, jitterMs: 10, lossPct: 20 };
  const [host, guest] = ['you', 'rival'].map((host) => {
    const run = startExperiment({ arms: ['hosted', 'rollback'], network, host });
    const weaving = [GAS, packInput({ throttle: 1, steer: 0.1 })];
    const { views, readings } = run(7000, { driven: [true, true], stepMs: 100, inputs: weaving });
    for (const view of views) expect(view.frame.cars[OWN_SLOT].throttle).toBe(1);
    for (const view of views) expect(speedOf(view)).toBeGreaterThan(1);
    expect(readings[1].steady.lostControlPct).toBe(0);
    return readings[0].steady;
  });
  expect(host.lostControlPct).toBe(0);
  expect(guest.lostControlPct).toBeGreaterThan(0);
  expect(host.opponentErrorM.p95).toBeLessThan(guest.opponentErrorM.p95 / 5);
  expect(host.upBytesPerS).toBeGreaterThan(3 * guest.upBytesPerS);
});

test.each(['hosted', 'rollback'])(
  'an input delay slows the own car under %s, and not where rivals are interpolated',
  (arm) => {
    const { readings } = startExperiment({ arms: [arm, 'p2p'], inputDelayMs: 100 })(5000, { stepMs: 100 });
    expect(readings[0].steady.inputToOwnScreenMs.p50).toBeGreaterThan(90);
    expect(readings[1].steady.inputToOwnScreenMs.p50).toBeLessThan(25);
  },
);

test('a change of network reaches both races at once, and restarts neither', () => {
  const run = startExperiment({ network: 'lan' });
  const before = run(4000);
  const after = run(2500, { network: { rttMs: 300, peerRttMs: 300, jitterMs: 0, lossPct: 0 } });
  for (const side of [0, 1]) {
    expect(before.readings[side].recent.inputToRemoteScreenMs.p50).toBeLessThan(120);
    expect(after.readings[side].recent.inputToRemoteScreenMs.p50).toBeGreaterThan(150);
    expect(after.views[side].frame.raceTimeMs).toBeGreaterThan(before.views[side].frame.raceTimeMs + 2000);
  }
});

test('the races start again on request', () => {
  const run = startExperiment({ arms: ['p2p', 'p2p'] });
  expect(run(3000).views[0].frame.raceTimeMs).toBeGreaterThan(0);
  expect(run(1, { restarts: 1 }).views[0].frame.raceTimeMs).toBeLessThan(0);
});

test.each([
  ['has finished too', false, false, [2, 4]],
  ['is left to a bot, far behind', true, false, [14, 16]],
  ['is still the visitor’s, until its time is up', true, true, [20, 40]],
])('after the flag in one race, both start again if the other %s', (_how, parked, stays, [leastS, mostS]) => {
  const run = startExperiment({ arms: ['server-thin', 'server-thin'], network: 'lan' });
  const hasFinished = ({ views }) => views[0].log.some(({ type, slot }) => type === 'finish' && slot === OWN_SLOT);
  // A twitch of the steering keeps a parked car from being retired as idle.
  const racing = { stepMs: 100, driven: [false, parked], inputs: [NEUTRAL_INPUT, packInput({ steer: 1 })] };
  for (let racedS = 0; !hasFinished(run(500, racing)); racedS += 0.5) expect(racedS).toBeLessThan(90);
  let waitedS = 0;
  for (; hasFinished(run(500, { driven: [false, stays] })); waitedS += 0.5) expect(waitedS).toBeLessThan(mostS);
  expect(waitedS).toBeGreaterThanOrEqual(leastS);
});
