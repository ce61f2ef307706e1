import { within } from '../../shared/connection/platform.ts';
import { PROTOCOL_VERSION } from '../../shared/protocol/header.ts';
import { MAX_SESSION_S } from '../../shared/racing/rules/setup.ts';
import type { JoinRequest, RoomListing, SeatReply } from '../../shared/room/messages.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import { GRID_PLACES, type RaceChoice } from '../../shared/room/view.ts';
import { callRoom, createRoom, defineRoomType, isRoomListed, publicListings } from '../colyseus/matchmaker.ts';
import { RateLimit } from '../limits/rate-limit.ts';
import { secretsMatch } from '../limits/secrets-match.ts';
import { trackCalled } from '../tracks.ts';
import { NODE_TIMERS } from '../transport/node-timers.ts';
import { DoctorRoom } from './doctor-room.ts';
import type { GuardedRoom, Guest, RoomSetup } from './guarded-room.ts';
import { identify } from './identify.ts';
import { seatRequest } from './messages.ts';
import { RaceRoom, type RoomPlan } from './race-room.ts';
import { isCode, randomCode } from './room-codes.ts';
import { openRoundRoom } from './round-opener.ts';
import { RoundRoom } from './round-room.ts';
import type { ServerContext } from './server-context.ts';
import { SURVEY_PREFIX, SurveyRoom } from './survey-room.ts';

/** A code leads only to a room of the kind that was asked for, and never to one of /doctor. */
const ID_PREFIXES = { race: '', doctor: 'doctor-', survey: SURVEY_PREFIX };
/** /doctor needs no password, so strangers must not be able to fill the server with its rooms. */
const MAX_DOCTOR_ROOMS = 16;
/** While Redis is down its commands hang. */
const ANSWER_LIMIT_MS = 4000;

/** Answers requests for a seat: checks who asks, then finds or makes the room. */
export class Admission {
  readonly #setup: RoomSetup;
  readonly #context: ServerContext;
  readonly #passwordGuesses: RateLimit;
  readonly #codeGuesses: RateLimit;
  /** Quick play seats players one after another, so that two who ask at the same moment get the same room. */
  #quickQueue: Promise<unknown> = Promise.resolve();

  constructor(setup: RoomSetup) {
    this.#setup = setup;
    this.#context = setup.context;
    this.#passwordGuesses = new RateLimit(setup.context.settings.maxGuessesPerMinute);
    this.#codeGuesses = new RateLimit(setup.context.settings.maxGuessesPerMinute);
    defineRoomType('race', RaceRoom);
    defineRoomType('round', RoundRoom);
    defineRoomType('doctor', DoctorRoom);
    defineRoomType('survey', SurveyRoom);
  }

  /** Of every server that shares this one's Redis. */
  publicRooms(): Promise<RoomListing[]> {
    return withTimeout(publicListings('race'));
  }

  async seat(body: unknown, address: string): Promise<SeatReply> {
    // First, as a request of another version may have any shape.
    const { version } = Object(body);
    if (typeof version === 'number' && version !== PROTOCOL_VERSION) return { refused: 'old-version' };
    const request = seatRequest.safeParse(body).data;
    if (!request) return { refused: 'bad-request' };
    if (this.#context.occupancy.isBanned(address)) return { refused: 'banned' };
    if (request.to === 'doctor') return withTimeout(this.#inNewRoom({ address }, 'doctor'));

    const refused = this.#passwordRefusal(request.password, address);
    if (refused) return { refused };
    if (request.to === 'survey') {
      const { code } = request;
      return withTimeout(
        code ? this.#byCode({ address }, code, SURVEY_PREFIX) : this.#inNewRoom({ address }, 'survey'),
      );
    }
    const identity = await identify(this.#context.drivers, request);
    if ('refused' in identity) return identity;
    const { colour, spectating, headless } = request;
    const guest = { ...identity, address, colour, spectating, headless };
    if (request.to === 'code') return withTimeout(this.#byCode(guest, request.code));
    if (request.to === 'new') return withTimeout(this.#asOwner(guest, request));
    if (request.to === 'trial') return withTimeout(this.#inTrial(guest, request.track));
    const turn = withTimeout(this.#quickQueue.then(() => this.#inQuickRoom(guest)));
    this.#quickQueue = Promise.allSettled([turn]);
    return turn;
  }

  #passwordRefusal(given: string | undefined, address: string): RefusalReason | null {
    const { password } = this.#context.settings;
    if (password === null) return null;
    if (!given) return 'password-needed';
    if (this.#passwordGuesses.isBlocked(address)) return 'too-many-guesses';
    if (secretsMatch(given, password)) return null;
    this.#passwordGuesses.count(address);
    return 'wrong-password';
  }

  async #byCode(guest: Guest, typed: string, prefix = ''): Promise<SeatReply> {
    if (this.#codeGuesses.isBlocked(guest.address)) return { refused: 'too-many-guesses' };
    const code = typed.replace(/[\s-]/g, '').toUpperCase();
    if (isCode(code, 'room') && (await this.#exists(prefix + code))) return this.#admit(prefix + code, guest);
    if (isCode(code, 'round') && !prefix) {
      const refused = await openRoundRoom(this.#setup, code, guest.address);
      if (refused !== 'unknown-code') return refused ? { refused } : this.#inRound(code, guest);
    }
    this.#codeGuesses.count(guest.address);
    return { refused: 'unknown-code' };
  }

  /** A round's room that is just closing will open again at the next try. */
  async #inRound(code: string, guest: Guest): Promise<SeatReply> {
    const reply = await this.#admit(code, guest);
    return 'refused' in reply && reply.refused === 'unknown-code' ? { refused: 'unavailable' } : reply;
  }

  async #asOwner(guest: Guest, request: JoinRequest & { to: 'new' }): Promise<SeatReply> {
    const { settings, tracks, rotation } = this.#context;
    const { laps = settings.laps, rules = settings.rules, bots = settings.bots } = request;
    const track = trackCalled(tracks, request.track ?? rotation[0])?.name;
    if (!track) return { refused: 'unknown-track' };
    const choice: RaceChoice = { track, laps, rules, bots };
    return this.#inNewRoom(guest, {
      mode: request.mode ?? 'server',
      quick: false,
      private: request.private ?? true,
      choice,
      format: request.format,
    });
  }

  async #inTrial(guest: Guest, track = this.#context.rotation[0]): Promise<SeatReply> {
    if (!this.#context.tracks.some(({ name }) => name === track)) return { refused: 'unknown-track' };
    return this.#inNewRoom(guest, {
      mode: 'server',
      quick: false,
      private: true,
      choice: { track, laps: 1, rules: 'classic', bots: 0 },
      sessions: [{ kind: 'trial', seconds: MAX_SESSION_S }],
      repeats: true,
    });
  }

  /** The fullest quick room that is between races, or else a new one: nobody waits out a race. */
  async #inQuickRoom(guest: Guest): Promise<SeatReply> {
    const waiting = (await this.publicRooms())
      .filter(
        ({ quick, phase, players }) =>
          quick && players < GRID_PLACES.server && (phase === 'lobby' || phase === 'results'),
      )
      .sort((a, b) => b.players - a.players);
    for (const { code } of waiting) {
      const reply = await this.#admit(code, guest, GRID_PLACES.server);
      if ('seat' in reply) return reply;
    }
    const { laps, rules, bots } = this.#context.settings;
    const choice = { track: this.#context.rotation[0], laps, rules, bots };
    return this.#inNewRoom(guest, { mode: 'server', quick: true, private: false, choice });
  }

  /** A plan makes a race room. Rooms are made on the server that was asked. */
  async #inNewRoom(guest: Guest, wanted: RoomPlan | 'doctor' | 'survey'): Promise<SeatReply> {
    const { occupancy, draining } = this.#context;
    if (draining) return { refused: 'draining' };
    const [type, plan] = typeof wanted === 'string' ? [wanted] : (['race', wanted] as const);
    let code = ID_PREFIXES[type] + randomCode('room');
    while (await this.#exists(code)) code = ID_PREFIXES[type] + randomCode('room');
    const doctorRooms = [...this.#setup.openRooms.values()].filter((room) => room instanceof DoctorRoom).length;
    if (type === 'doctor' && doctorRooms >= MAX_DOCTOR_ROOMS) return { refused: 'server-full' };
    const refused = occupancy.openRoom(code, guest.address, type !== 'doctor');
    if (refused) return { refused };
    try {
      await createRoom(type, code, { ...this.#setup, plan });
    } catch (error) {
      occupancy.closeRoom(code);
      throw error;
    }
    return this.#admit(code, guest);
  }

  async #exists(code: string): Promise<boolean> {
    return this.#setup.openRooms.has(code) || isRoomListed(code);
  }

  async #admit(code: string, guest: Guest, seatLimit?: number): Promise<SeatReply> {
    try {
      return await callRoom<GuardedRoom>(code, 'admit', seatLimit ? [guest, seatLimit] : [guest]);
    } catch (error) {
      if (this.#setup.openRooms.has(code)) throw error;
      // The room has just closed, or else its server does not answer and will soon be unlisted.
      return { refused: (await isRoomListed(code)) ? 'unavailable' : 'unknown-code' };
    }
  }
}

function withTimeout<Value>(work: Promise<Value>): Promise<Value> {
  return within(NODE_TIMERS, ANSWER_LIMIT_MS, work);
}
