import type { Frame } from '../../shared/racing/frame.ts';
import { Soundscape } from './soundscape.ts';
import { glide } from './synth.ts';

const VOLUME = 0.6;
/** With no frame for this long, as in a hidden tab, the sound fades instead of droning on. */
const STALL_S = 0.5;

/** iOS counts the first two as gestures; other browsers any of them. */
const GESTURES = ['touchend', 'click', 'pointerup', 'keydown'];

const openSpeakers = () => (typeof AudioContext === 'undefined' ? null : new AudioContext());

/** The sound of a page's races, all synthesised. It is silent until `resume`, and always where there is no Web Audio. */
export class RaceSound {
  readonly #open: () => BaseAudioContext | null;
  #playing: { master: GainNode; soundscape: Soundscape } | null = null;
  #muted = false;
  #connected = false;
  #disposed = false;

  constructor(open: () => BaseAudioContext | null = openSpeakers) {
    this.#open = open;
  }

  get muted(): boolean {
    return this.#muted;
  }

  set muted(muted: boolean) {
    this.#muted = muted;
    if (!muted || !this.#playing) return;
    const { gain, context } = this.#playing.master;
    glide(gain.cancelScheduledValues(context.currentTime), 0, context.currentTime);
  }

  /** Browsers let sound start only from a click, a touch or a key: call this from one. Once is enough, more is harmless. */
  resume(): void {
    if (this.#disposed) return;
    this.#playing ??= this.#start();
    const context = this.#playing?.master.context;
    if (context && isLive(context) && context.state !== 'running') context.resume().catch(console.warn);
  }

  /**
   * Safari lets sound start only from within a gesture, and a race starts by itself. So a page keeps one `RaceSound`,
   * and starts it from the clicks that lead to the race.
   */
  resumeOnGestures(page: EventTarget): void {
    for (const type of GESTURES) page.addEventListener(type, () => this.resume(), { capture: true });
  }

  update(frame: Frame, focusSlot: number): void {
    if (this.#muted || !this.#playing || !frame.cars[focusSlot]) return;
    const { gain, context } = this.#playing.master;
    // A suspended context's clock stands still, so all that was scheduled meanwhile would sound at once.
    if (isLive(context) && context.state !== 'running') return;
    if (!this.#connected) this.#playing.master.connect(context.destination);
    this.#connected = true;
    glide(gain.cancelScheduledValues(context.currentTime), VOLUME, context.currentTime);
    glide(gain, 0, context.currentTime + STALL_S);
    this.#playing.soundscape.update(frame, focusSlot);
  }

  /** Silences it until the next `update`. Disconnected nodes cost no processing. */
  stop(): void {
    this.#playing?.master.disconnect();
    this.#connected = false;
  }

  dispose(): void {
    const context = this.#playing?.master.context;
    if (context && isLive(context)) context.close().catch(console.warn);
    this.#playing = null;
    this.#disposed = true;
  }

  #start() {
    const context = this.#open();
    if (!context) return null;
    const limiter = new DynamicsCompressorNode(context, { threshold: -10, knee: 8, ratio: 12, attack: 0.002 });
    const master = new GainNode(context, { gain: 0 });
    limiter.connect(master);
    return { master, soundscape: new Soundscape(limiter) };
  }
}

function isLive(context: BaseAudioContext): context is AudioContext {
  return context instanceof AudioContext;
}
