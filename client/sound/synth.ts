/** Long enough to hide the steps between updates, short enough for a gear change to snap. */
const GLIDE_S = 0.03;
const NOISE_S = 2;
const ATTACK_S = 0.005;
const INAUDIBLE = 0.001;

export function glide(parameter: AudioParam, value: number, nowS: number): void {
  parameter.setTargetAtTime(value, nowS, GLIDE_S);
}

/** A sound that starts at once and dies away, sliding from one pitch to another. Noise is cut off above that pitch. */
export interface Burst {
  wave: 'noise' | 'sine' | 'triangle' | 'square';
  fromHz: number;
  toHz: number;
  lengthS: number;
  volume: number;
}

/** Noise through a filter, which plays on at whatever pitch and volume it was last given. */
export type Hiss = (pitchHz: number, volume: number) => void;

/** Makes every sound but the engines', from noise and plain waves. */
export class Synth {
  readonly #output: AudioNode;
  readonly #noise: AudioBuffer;

  constructor(output: AudioNode) {
    const { context } = output;
    this.#output = output;
    this.#noise = context.createBuffer(1, NOISE_S * context.sampleRate, context.sampleRate);
    const samples = this.#noise.getChannelData(0);
    for (let at = 0; at < samples.length; at++) samples[at] = 2 * Math.random() - 1;
  }

  /** The greater the `sharpness`, the nearer the noise is to a note. */
  hiss(sharpness: number): Hiss {
    const { context } = this.#output;
    const source = new AudioBufferSourceNode(context, { buffer: this.#noise, loop: true });
    const filter = new BiquadFilterNode(context, { type: 'bandpass', Q: sharpness });
    const level = new GainNode(context, { gain: 0 });
    source.connect(filter).connect(level).connect(this.#output);
    source.start(0, Math.random() * NOISE_S);
    return (pitchHz, volume) => {
      glide(filter.frequency, pitchHz, context.currentTime);
      glide(level.gain, volume, context.currentTime);
    };
  }

  play(bursts: readonly Burst[], loudness = 1): void {
    const { context } = this.#output;
    const nowS = context.currentTime;
    for (const { wave, fromHz, toHz, lengthS, volume } of bursts) {
      if (volume * loudness <= INAUDIBLE) continue;
      const level = new GainNode(context, { gain: 0 });
      level.gain.setValueAtTime(0, nowS).linearRampToValueAtTime(volume * loudness, nowS + ATTACK_S);
      level.gain.setTargetAtTime(0, nowS + lengthS / 4, lengthS / 6);
      const pitched = wave === 'noise' ? new BiquadFilterNode(context) : new OscillatorNode(context, { type: wave });
      pitched.frequency.setValueAtTime(fromHz, nowS).exponentialRampToValueAtTime(toHz, nowS + lengthS);
      pitched.connect(level).connect(this.#output);
      const source = pitched instanceof OscillatorNode ? pitched : this.#noiseInto(pitched);
      source.onended = () => level.disconnect();
      source.start(nowS);
      source.stop(nowS + lengthS);
    }
  }

  #noiseInto(filter: AudioNode): AudioBufferSourceNode {
    const source = new AudioBufferSourceNode(filter.context, { buffer: this.#noise });
    source.connect(filter);
    return source;
  }
}
