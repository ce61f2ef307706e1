import type { Pose } from '../../shared/racing/sim/pose.ts';
import { speedOf } from '../render/handling.ts';
import { Gearbox } from './gearbox.ts';
import { glide } from './synth.ts';

/** Four-stroke cycles a second at the red line of 13,200 rpm. */
const RED_LINE_HZ = 110;
/** Six cylinders fire in each cycle, so every sixth harmonic screams; the rest growl. */
const CYLINDERS = 6;
const HARMONICS = 48;
/** Two banks, slightly out of tune with each other. */
const DETUNE_CENTS = [-7, 7];
/** The share of its volume that the engine dips towards at an upshift. */
const SHIFT_CUT = 0.35;

function exhaustWave(context: BaseAudioContext): PeriodicWave {
  const sines = Float32Array.from({ length: HARMONICS }, (_, harmonic) => {
    if (harmonic === 0) return 0;
    if (harmonic % CYLINDERS === 0) return CYLINDERS / harmonic;
    return (harmonic % (CYLINDERS / 2) === 0 ? 1.8 : 0.55) / (harmonic + 1);
  });
  return context.createPeriodicWave(new Float32Array(HARMONICS), sines);
}

/** One car's engine. */
export class Engine {
  readonly #gearbox = new Gearbox();
  readonly #banks: OscillatorNode[];
  readonly #muffler: BiquadFilterNode;
  readonly #volume: GainNode;
  readonly #panner: StereoPannerNode;

  constructor(output: AudioNode) {
    const { context } = output;
    const periodicWave = exhaustWave(context);
    this.#muffler = new BiquadFilterNode(context, { type: 'lowpass', Q: 2 });
    this.#volume = new GainNode(context, { gain: 0 });
    this.#panner = new StereoPannerNode(context);
    this.#muffler.connect(this.#volume).connect(this.#panner).connect(output);
    this.#banks = DETUNE_CENTS.map((detune) => new OscillatorNode(context, { periodicWave, detune, frequency: 30 }));
    for (const bank of this.#banks) {
      bank.connect(this.#muffler);
      bank.start();
    }
  }

  /** `pan` runs from -1 (left) to 1, and `doppler` multiplies the pitch. */
  play(pose: Pose, volume: number, pan: number, doppler: number): void {
    const nowS = this.#volume.context.currentTime;
    const throttle = pose.stunned ? 0 : pose.throttle;
    const gear = this.#gearbox.gear;
    const revs = this.#gearbox.revsAt(speedOf(pose), throttle);
    const cut = this.#gearbox.gear > gear ? SHIFT_CUT : 1;
    for (const bank of this.#banks) glide(bank.frequency, RED_LINE_HZ * revs * doppler, nowS);
    glide(this.#muffler.frequency, 500 + revs * (1100 + 2600 * throttle), nowS);
    glide(this.#volume.gain, volume * cut * (0.35 + 0.35 * throttle + 0.3 * revs), nowS);
    glide(this.#panner.pan, pan, nowS);
  }

  silence(): void {
    glide(this.#volume.gain, 0, this.#volume.context.currentTime);
  }
}
