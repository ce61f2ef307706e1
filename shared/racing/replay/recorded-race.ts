import { checksum } from '../../protocol/checksum.ts';
import { type Intervention, Race } from '../rules/race.ts';
import type { RaceSetup } from '../rules/setup.ts';
import type { Input } from '../sim/input.ts';
import { createPose, readPose } from '../sim/pose.ts';
import { TICK_MS } from '../sim/time.ts';
import { PHYSICS_VERSION } from '../sim/version.ts';
import { toWire } from '../sim/wire-grid.ts';
import { Touches } from '../touches.ts';
import { assembleReplay, ListWriter, type ReplayDraft } from './draft.ts';
import {
  type Contact,
  INPUT_COLUMNS,
  inputToColumns,
  POSE_COLUMNS,
  POSE_TICKS,
  poseToColumns,
  type Replay,
  TableWriter,
} from './format.ts';
import { type Ghost, GhostRecorder } from './ghost.ts';

/** A contact's impulse sums its touches over this many ticks, so that cars that lean on each other add no more. */
const BLOW_TICKS = 6;

const pose = createPose();
const toDecimetre = (metres: number) => Math.round(metres * 10) / 10;

/** A race that records its inputs, interventions, poses and contacts, up to its end. */
export class RecordedRace extends Race {
  readonly #inputs: TableWriter;
  readonly #poses: TableWriter;
  readonly #interventions: Replay['interventions'] = [];
  readonly #contacts: Contact[] = [];
  readonly #lists = {
    interventions: new ListWriter(this.#interventions),
    events: new ListWriter(this.board.log),
    contacts: new ListWriter(this.#contacts),
  };
  readonly #ghosts = new GhostRecorder();
  readonly #touches = new Touches();
  readonly #wire: Int32Array;
  #ticks = 0;

  constructor(setup: RaceSetup) {
    super(setup);
    const orders = POSE_COLUMNS.map(({ order }) => order);
    this.#inputs = new TableWriter(setup.entrants.length, INPUT_COLUMNS);
    this.#poses = new TableWriter(setup.entrants.length, orders);
    this.#wire = new Int32Array(this.state.length);
    this.touched = (...touch) => this.board.ended || this.#noteTouch(...touch);
    this.#notePoses();
  }

  /** By slot, each player's best valid lap so far. */
  get ghosts(): ReadonlyMap<number, Ghost> {
    return this.#ghosts.ghosts;
  }

  override advance(inputs: ArrayLike<Input>): void {
    const over = this.board.ended;
    super.advance(inputs);
    if (over) return;
    this.#ticks++;
    for (let slot = 0; slot < inputs.length; slot++) this.#inputs.add(slot, inputToColumns(inputs[slot]));
    if (this.tick % POSE_TICKS === 0) this.#notePoses();
    this.#lists.interventions.advance();
    this.#lists.events.advance();
    this.#lists.contacts.advance((contact) => this.tick - contact.tick > BLOW_TICKS);
    if (this.board.ended) this.#noteEnd();
  }

  override intervene(intervention: Intervention): void {
    if (this.board.ended) return;
    this.#interventions.push({ tick: this.tick, intervention });
    super.intervene(intervention);
    if (this.board.ended) this.#noteEnd();
    else toWire(this.state, this.#wire);
  }

  /** Whole once the race has ended. */
  replay(): Replay {
    return assembleReplay(this.draft());
  }

  draft(): ReplayDraft {
    const bigEndian = new DataView(new ArrayBuffer(this.#wire.byteLength));
    for (const [i, value] of this.#wire.entries()) bigEndian.setInt32(4 * i, value);
    return {
      physicsVersion: PHYSICS_VERSION,
      setup: this.setup,
      ticks: this.#ticks,
      interventions: this.#lists.interventions.pieces(),
      events: this.#lists.events.pieces(),
      contacts: this.#lists.contacts.pieces(),
      results: this.board.results(),
      stateDigest: checksum(new Uint8Array(bigEndian.buffer)),
      inputs: this.#inputs.pieces(),
      poses: this.#poses.pieces(),
    };
  }

  #noteTouch(slot: number, other: number, x: number, y: number, impulseNs: number): void {
    const { tick } = this;
    if (this.#touches.begins(slot, other, tick)) {
      this.#contacts.push({ tick, slot, other, x: toDecimetre(x), y: toDecimetre(y), impulseNs: 0 });
    }
    const contact = this.#contacts.findLast((known) => known.slot === slot && known.other === other);
    if (contact && tick - contact.tick < BLOW_TICKS) contact.impulseNs += Math.round(impulseNs);
  }

  #notePoses(): void {
    for (const slot of this.setup.entrants.keys()) {
      this.#poses.add(slot, poseToColumns(readPose(this.state, slot, pose)));
      this.#ghosts.record(this.board, slot, (this.tick - this.setup.startTick) * TICK_MS, pose);
    }
  }

  #noteEnd(): void {
    toWire(this.state, this.#wire);
    this.#ghosts.finish(this.board);
  }
}
