// Draws an opponent smoothly at 120 Hz from 30 packets a second that come late, unevenly or not at all.
// Run it with `node smooth-opponent.ts`.
import { hermite, JitterBuffer } from 'chicane/net';
import { decodeTelemetry, encodeTelemetry, type Telemetry } from 'chicane/protocol';

/** The opponent drives round a circle of 100 m at 50 m/s. */
function carAt(timeMs: number, sequence = 0): Telemetry {
  const [cos, sin] = [Math.cos(timeMs / 2000), Math.sin(timeMs / 2000)];
  const motion = { position: [100 * cos, 100 * sin, 0], velocity: [-50 * sin, 50 * cos, 0] } as const;
  const lamps = { nitro: false, drs: false, brake: false, slipstream: false, ghost: false };
  const controls = { steerRad: 0, throttle: 1, ...lamps };
  return { sequence, timeMs, slot: 0, orientation: [0, 0, 0, 1], yawRateRadS: 0.5, ...motion, ...controls };
}

// The network takes 40 to 60 ms, and loses one packet in twenty.
const inFlight = Array.from({ length: 300 }, (_, sequence) => ({
  bytes: encodeTelemetry(carAt(sequence * 33, sequence)),
  arrivesAtMs: sequence * 33 + 40 + ((sequence * 7) % 21),
})).filter((_, sequence) => sequence % 20 !== 19);

const buffer = new JitterBuffer<Telemetry>();
let worstM = 0;
for (let nowMs = 0; inFlight.length > 0; nowMs += 1000 / 120) {
  if (inFlight[0].arrivesAtMs <= nowMs) {
    const car = decodeTelemetry(inFlight.splice(0, 1)[0].bytes);
    if (car) buffer.push(car.timeMs, car, nowMs);
  }

  const timeMs = buffer.playheadMs(nowMs);
  const { from, to } = buffer.bracket(timeMs) ?? {};
  if (!from || !to || from === to) continue;
  const spanMs = to.timeMs - from.timeMs;
  const [a, b, share] = [from.state, to.state, (timeMs - from.timeMs) / spanMs];
  const [x, y] = [0, 1].map((i) =>
    hermite(a.position[i], a.velocity[i], b.position[i], b.velocity[i], spanMs / 1000, share),
  );

  const [trueX, trueY] = carAt(timeMs).position;
  worstM = Math.max(worstM, Math.hypot(x - trueX, y - trueY));
}
console.log(`Drawn at most ${worstM.toFixed(3)} m from its true path.`);
