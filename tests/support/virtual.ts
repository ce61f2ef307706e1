// Races between the real netcode, in seeded virtual time.
import { ARMS } from '../../shared/lab/arms.ts';
import { impose, uniformScenario } from '../../shared/lab/scenario.ts';
import { createVirtualRace, labSetup } from '../../shared/racing/lab/virtual-race.ts';
import { COUNTDOWN_TICKS } from '../../shared/racing/rules/setup.ts';
import { createPose, readPose } from '../../shared/racing/sim/pose.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { BUILT_IN_TRACKS } from '../../shared/racing/track/circuits.ts';

/** When the start lights go out. */
export const LIGHTS_MS = COUNTDOWN_TICKS * TICK_MS;

export function setupOf({ players = 2, bots = 0, laps = 1, rules = 'classic', track = BUILT_IN_TRACKS[0] } = {}) {
  const setup = labSetup(track, players + bots, laps);
  return { ...setup, rules, entrants: setup.entrants.map((entrant, slot) => ({ ...entrant, bot: slot >= players })) };
}

/** `link` holds end-to-end conditions. The scenario is returned too, to be changed during the race. */
export function raceOptions({
  arm = 'server',
  link = { rttMs: 100 },
  watchers = 0,
  seed = 1,
  server,
  drivers,
  ...rest
} = {}) {
  const scenario = impose(uniformScenario(null, (rest.players ?? 2) + watchers), link);
  return { setup: setupOf(rest), arm: ARMS[arm], scenario, seed, server, drivers };
}

export function virtualRace(how = {}) {
  const options = raceOptions(how);
  const race = createVirtualRace(options);
  const clientOf = (player) => race.screens[player].client;
  const localMs = (player) => race.screens[player].clock.localMs(race.time.nowMs);
  const run = (durationMs) => race.time.runUntil(race.time.nowMs + durationMs);
  const runUntil = (isDone, limitMs = 300_000) => {
    const fromMs = race.time.nowMs;
    while (!isDone()) {
      if (race.time.nowMs - fromMs > limitMs) throw new Error(`Still waiting after ${limitMs} ms`);
      run(5);
    }
    return race.time.nowMs - fromMs;
  };
  const cut = (player, dead = true) => {
    for (const way of ['up', 'down']) options.scenario.players[player][way].lossPct = dead ? 100 : 0;
  };
  return Object.assign(race, {
    scenario: options.scenario,
    clientOf,
    localMs,
    run,
    /** Returns how long it took. */
    runUntil,
    finish: () => runUntil(() => race.ended),
    frameOf: (player) => clientOf(player).frame(localMs(player)),
    statsOf: (player) => clientOf(player).stats(localMs(player)),
    /** Kills or revives a player's access link, both ways. */
    cut,
    /** Stops a player's screen, link and clock. Returns what wakes them. */
    sleep: (player) => {
      const [screen, fromMs] = [race.screens[player], race.time.nowMs];
      screen.hidden = true;
      cut(player);
      return () => {
        screen.clock.lose(race.time.nowMs - fromMs);
        screen.hidden = false;
        cut(player, false);
      };
    },
  });
}

/** A virtual race that keeps the server's state after every tick, in `states`. */
export function raceWithTrueStates(how) {
  const states = [];
  const race = virtualRace({ ...how, server: { onTick: (tick, state) => (states[tick] = state.slice()) } });
  return Object.assign(race, {
    states,
    truePose: (slot, tick = states.length - 1) => readPose(states[tick], slot, createPose()),
  });
}

export const statusesOf = ({ board }) => board.scores.map(({ status }) => status);
export const apartM = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
