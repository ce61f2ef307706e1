// One player starts last behind 15 of the server's bots, and lags or pretends to.
import { ARMS } from '../../shared/lab/arms.ts';
import { impose, uniformScenario } from '../../shared/lab/scenario.ts';
import { decodeInputs, encodeInputs, MAX_INPUTS_PER_PACKET } from '../../shared/protocol/inputs.ts';
import { createVirtualRace } from '../../shared/racing/lab/virtual-race.ts';
import { INPUT_LAYOUT } from '../../shared/racing/sim/input.ts';
import { setupOf } from './virtual.ts';

const SLOT = 15;

function lateAcks() {
  const held = [];
  let ack = null;
  return (packet, nowMs) => {
    held.push({ ack: packet.ack, atMs: nowMs });
    while (held[0].atMs <= nowMs - 500) ({ ack } = held.shift());
    return { ...packet, ack };
  };
}

/** Just before each silence it sends inputs ahead, so that the car is driven throughout. */
const inputsAhead = () => (packet, nowMs) => {
  const phaseMs = nowMs % 3000;
  if (phaseMs < 600) return null;
  if (phaseMs < 2980 || packet.inputs.length === 0) return packet;
  const inputs = Array.from({ length: MAX_INPUTS_PER_PACKET }, (_, i) => packet.inputs[i] ?? packet.inputs.at(-1));
  return { ...packet, inputs };
};

/** `alter` makes a function that rewrites each input packet, or returns null to withhold it. */
export const LAGS = {
  honest: {},
  'acks 500 ms late': { alter: lateAcks },
  'no acks': { alter: () => (packet) => ({ ...packet, ack: null }) },
  'acks withheld for 1.5 s in 2': {
    alter: () => (packet, nowMs) => (nowMs % 2000 < 1500 ? { ...packet, ack: null } : packet),
  },
  'packets withheld for 0.6 s in 3': { alter: () => (packet, nowMs) => (nowMs % 3000 < 600 ? null : packet) },
  'packets withheld for 0.6 s in 3, inputs sent ahead': { alter: inputsAhead },
  'a real round trip of 300 ms': { rttMs: 300 },
  'a real round trip of 500 ms': { rttMs: 500 },
};

/** Returns the player's place. */
export function lagRace(seed, lag, laps = 2) {
  const { rttMs = 40, alter } = LAGS[lag];
  const setup = setupOf({ players: 0, bots: SLOT + 1, laps });
  setup.entrants[SLOT].bot = false;
  const scenario = impose(uniformScenario(null, 1), { rttMs });
  const race = createVirtualRace({ setup, arm: ARMS.server, scenario, seed });
  const { server: authority, time } = race;
  race.screens[0].frameHz = 60;

  const receive = authority.receive.bind(authority);
  const rewrite = alter?.();
  authority.receive = (id, bytes, nowMs) => {
    const packet = rewrite && decodeInputs(INPUT_LAYOUT, bytes);
    if (!packet) return receive(id, bytes, nowMs);
    const altered = rewrite(packet, nowMs);
    if (altered) receive(id, encodeInputs(INPUT_LAYOUT, setup.heat, altered), nowMs);
  };
  while (authority.board.scores[SLOT].status === 'racing') time.runUntil(time.nowMs + 100);
  return { place: authority.order().indexOf(SLOT) + 1 };
}
