// Players that cost next to nothing: they simulate nothing, and replay the inputs of a recorded race. The simulation
// is deterministic, so the server runs that very race, with its speeds and contacts.
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@colyseus/sdk';
import { nodePlatform } from '../../server/bots/node-platform.ts';
import { reserveSeat, takeSeat } from '../../shared/connection/seat.ts';
import { ServerLink } from '../../shared/connection/server-link.ts';
import { SLOW_PROBE_MS } from '../../shared/engine/probing.ts';
import { SendPacer } from '../../shared/engine/send-pacer.ts';
import { clamp } from '../../shared/math/scalar.ts';
import { Kind, kindOf } from '../../shared/protocol/header.ts';
import { encodeInputs, MAX_INPUTS_PER_PACKET } from '../../shared/protocol/inputs.ts';
import { openPacket, TICK_ORDER } from '../../shared/protocol/packet.ts';
import { MAX_LAPS } from '../../shared/racing/rules/setup.ts';
import { INPUT_LAYOUT } from '../../shared/racing/sim/input.ts';
import { INPUT, STRIDE } from '../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { PACKET } from '../../shared/room/messages.ts';
import { virtualRace } from '../support/virtual.ts';

const ROOM_PLAYERS = 8;
/** Far enough ahead that a stall of this process does not spoil the race. */
const LEAD_TICKS = 40;
const DRIFT_TICKS = 3;
/** As many as a packet repeats over a 100 ms round trip. */
const REPEATED_TICKS = 7;
const RECORDED_MS = 120_000;

let recorded;

/** By slot and tick. */
export function recordInputs() {
  if (recorded) return recorded;
  const inputs = Array.from({ length: ROOM_PLAYERS }, () => []);
  const onTick = (tick, state) => {
    for (const [slot, own] of inputs.entries()) own[tick - 1] = state[slot * STRIDE + INPUT];
  };
  virtualRace({ players: ROOM_PLAYERS, laps: MAX_LAPS, link: { rttMs: 0 }, server: { onTick } }).run(RECORDED_MS);
  recorded = inputs;
  return inputs;
}

export class LightPlayers {
  /** What has reached them. */
  snapshots = { count: 0, bytes: 0 };
  #players = [];
  #timer = setInterval(() => this.#send(), 4);
  #options;

  constructor(options /* url, transport, inputs, bare */) {
    this.#options = options;
  }

  /** Opens rooms until there are `count` players, and returns when every race is under way. */
  async growTo(count) {
    const { url, transport, bare } = this.#options;
    const platform = { ...nodePlatform(url), ...(transport === 'ws' && { createRtc: null }) };
    while (this.#players.length < count) {
      let code;
      for (let slot = 0; slot < ROOM_PLAYERS; slot++) {
        const where = code
          ? { to: 'code', code }
          : { to: 'new', track: 'sprint', laps: MAX_LAPS, bots: 0, rules: 'classic' };
        const seat = bare ? null : await reserveSeat(platform, where);
        code = seat?.roomId;
        this.#seat(platform, bare ? await new Client(url).joinOrCreate('bare') : await takeSeat(platform, seat));
      }
      for (const { link } of this.#players.slice(-ROOM_PLAYERS)) link.tell('ready', true);
    }
    const isRacing = ({ link, tick }) => link.transport === transport && (bare || tick > 360);
    for (const giveUpAtMs = performance.now() + 30_000; !this.#players.every(isRacing); await sleep(100)) {
      if (performance.now() > giveUpAtMs) throw new Error(`${count} players did not all get racing by ${transport}`);
    }
  }

  stop() {
    clearInterval(this.#timer);
    for (const { link, socket } of this.#players) {
      link.closeRtc();
      socket.connection.close();
    }
  }

  #seat(platform, socket) {
    const onPacket = (bytes, nowMs) => {
      if (kindOf(bytes) !== Kind.snapshot) return;
      const reader = openPacket(Kind.snapshot, bytes);
      player.sequence = reader.bits(16);
      player.tick = reader.expGolomb(TICK_ORDER);
      player.heardAtMs = nowMs;
      this.snapshots.count++;
      this.snapshots.bytes += bytes.length;
    };
    const link = new ServerLink(platform, socket, onPacket);
    // Real players do not all send at once.
    const dueAtMs = performance.now() + ((this.#players.length * 7.3) % TICK_MS);
    const player = {
      socket,
      link,
      slot: this.#options.bare ? this.#players.length % ROOM_PLAYERS : null,
      tick: null,
      pacer: new SendPacer(INPUT_LAYOUT, TICK_MS),
      sampledTick: 0,
      sentTick: 0,
      dueAtMs,
      probeAtMs: 0,
    };
    socket.reconnection.enabled = false;
    socket.onMessage('*', (type, message) => {
      if (type === PACKET) link.receiveByWebSocket(message);
      if (type === 'race') player.slot = message.slot;
    });
    this.#players.push(player);
  }

  #send() {
    const nowMs = performance.now();
    for (const player of this.#players) {
      if (nowMs < player.dueAtMs) continue;
      player.dueAtMs = Math.max(player.dueAtMs + TICK_MS, nowMs - TICK_MS);
      const { link, slot, tick } = player;
      link.check(nowMs, tick !== null);
      if (slot === null || tick === null) continue;
      this.#sample(player, nowMs);
      if (player.pacer.isDue) this.#sendInputs(player, nowMs);
    }
  }

  /** One tick's input each time, as a real client takes them, unless the player has drifted from its lead. */
  #sample(player, nowMs) {
    const dueTick = player.tick + Math.floor((nowMs - player.heardAtMs) / TICK_MS) + LEAD_TICKS;
    const endTick = clamp(player.sampledTick + 1, dueTick - DRIFT_TICKS, dueTick + DRIFT_TICKS);
    const inputs = this.#options.inputs[player.slot];
    while (player.sampledTick < endTick) player.pacer.add(inputs[player.sampledTick++] ?? 0);
  }

  #sendInputs(player, nowMs) {
    const { link, slot, sequence, heardAtMs, sampledTick, sentTick } = player;
    const firstTick = Math.max(Math.min(sentTick, sampledTick - REPEATED_TICKS), sampledTick - MAX_INPUTS_PER_PACKET);
    const probes = nowMs >= player.probeAtMs;
    if (probes) player.probeAtMs = nowMs + SLOW_PROBE_MS;
    const packet = {
      wantsState: false,
      probeId: probes ? 0 : undefined,
      ack: { sequence, heldMs: nowMs - heardAtMs },
      // It claims every event, and the server believes as many as it has sent.
      eventCount: 1000,
      firstTick,
      inputs: this.#options.inputs[slot].slice(firstTick, sampledTick),
    };
    link.send(encodeInputs(INPUT_LAYOUT, 1, packet), false);
    player.pacer.noteSent();
    player.sentTick = sampledTick;
  }
}
