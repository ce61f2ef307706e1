// Short races on mixed networks, with mishaps, in seeded virtual time. Each returns what went wrong, if anything did.
import { ARM_NAMES, ARMS } from '../../shared/lab/arms.ts';
import { accessLinks, impose, NETWORKS, scenarioOf, uniformScenario } from '../../shared/lab/scenario.ts';
import { metricsOf } from '../../shared/lab/tally.ts';
import { Random } from '../../shared/math/random.ts';
import { meteredRace } from '../../shared/racing/lab/virtual-race.ts';
import { TIMED_KINDS } from '../../shared/racing/rules/setup.ts';
import { withLimits } from '../support/cutting.ts';
import { setupOf } from '../support/virtual.ts';
import { boardOf, followedRace, runToEnd } from './followed-race.ts';
import { isLabOnly, planMishaps } from './mishaps.ts';

const BROADBAND_ARMS = ['server', 'p2p-predicted', 'hosted', 'rollback'];

const pick = (random, values) => values[random.below(values.length)];
const mixedNetworks = (random, length) =>
  scenarioOf(Array.from({ length }, () => accessLinks(pick(random, Object.keys(NETWORKS)))));

/** Runs a race with mishaps for its `players`. `judge` is given what each slot suffered. */
function runWithMishaps(followed, scenario, players, random, judge) {
  const { race } = followed;
  for (const screen of race.screens) screen.frameHz = pick(random, [30, 60, 60, 144]);
  const plan = planMishaps(followed, scenario, players, random);
  const begun = () => plan.filter(({ state }) => state !== 'waiting');
  const suffered = (slot) => begun().flatMap(({ player, name }) => (player === slot ? [name] : []));
  const fault = runToEnd(race, () => plan.every(({ state }) => state !== 'on')) ?? judge(suffered);
  const story = begun().map(({ player, name, forMs }) => `${name} of ${player} (${Math.round(forMs)} ms)`);
  return fault && `${players} players, ${story.join(', ') || 'no mishap'}: ${fault}`;
}

export function mixedRace(seed) {
  const random = new Random(seed);
  const arm = pick(random, ARM_NAMES);
  const isServer = !ARMS[arm].topology.isMesh;
  const players = 2 + random.below(4);
  const plain = setupOf({
    players,
    bots: isServer ? random.below(3) : 0,
    rules: isServer && random.chance(0.3) ? 'arcade' : 'classic',
  });
  const setup = random.chance(0.5) ? withLimits(plain) : plain;
  const scenario = mixedNetworks(random, players + (isLabOnly(ARMS[arm]) ? 0 : random.below(2)));
  const followed = followedRace({ setup, arm: ARMS[arm], scenario, seed });
  const fault = runWithMishaps(followed, scenario, players, random, (suffered) =>
    followed.cars.contradiction(boardOf(followed.race), suffered),
  );
  return { arm, fault: fault && `${arm}, ${fault}` };
}

/** A timed session under track limits. Its last player comes late, and whoever is in the pits may go out again. */
export function timedSession(seed) {
  const random = new Random(seed);
  const players = 2 + random.below(3);
  const timed = { kind: pick(random, TIMED_KINDS), seconds: 15 + random.below(20), contact: random.chance(0.25) };
  const { entrants, ...plain } = withLimits(setupOf({ players, bots: random.below(2), laps: 0 }));
  const setup = { ...plain, timed, entrants: entrants.with(players - 1, { ...entrants[players - 1], spare: true }) };
  const scenario = mixedNetworks(random, players);
  const followed = followedRace({ setup, arm: ARMS[pick(random, ['server', 'server-ws'])], scenario, seed });
  const { race, cars } = followed;
  for (const [slot, { name, colour }] of entrants.slice(0, players).entries()) {
    race.time.at(random.between(0, 25_000), () => {
      const isInPits = race.server.board.scores[slot].status !== 'racing' && !race.screens[slot].hidden;
      if (isInPits) race.server.intervene({ type: 'join', slot, name, colour });
    });
  }
  const fault = runWithMishaps(followed, scenario, players, random, () => cars.lapContradiction(boardOf(race)));
  const laps = boardOf(race).scores.flatMap(({ lapsMs }) => lapsMs).length;
  return { laps, fault: fault && `${timed.kind}, ${fault}` };
}

export function broadbandRace(seed) {
  const arm = BROADBAND_ARMS[seed % BROADBAND_ARMS.length];
  const { race, meter } = meteredRace({
    setup: setupOf({ players: 4 }),
    arm: ARMS[arm],
    scenario: uniformScenario('broadband', 4),
    seed,
  });
  const fault = runToEnd(race);
  return { arm, fault, smooth: metricsOf(meter.total()).frozenFramePct === 0 };
}

/** 1,000 ms round trip, 100 ms jitter, 25% loss and 25% duplicates. */
export function dreadfulRace(seed) {
  const arm = ARM_NAMES[seed % ARM_NAMES.length];
  const scenario = impose(uniformScenario(null, 4), { rttMs: 1000, jitterMs: 100, lossPct: 25 });
  for (const { up } of scenario.players) up.duplicatePct = 25;
  for (const { down } of scenario.players) down.duplicatePct = 25;
  const { race, cars } = followedRace({ setup: setupOf({ players: 4 }), arm: ARMS[arm], scenario, seed });
  const fault = runToEnd(race) ?? cars.contradiction(boardOf(race));
  const finishers = race.screens[0].client.board.scores.filter(({ status }) => status === 'finished').length;
  return { arm, fault: fault && `${arm}: ${fault}`, finishers };
}
