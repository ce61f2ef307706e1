import type { Client } from '@colyseus/core';
import { z } from 'zod';
import { MAX_PEERS } from '../../shared/racing/rules/setup.ts';
import { SurveyLifecycle } from '../../shared/survey/lifecycle.ts';
import { type FromSurvey, MAX_RTT_MS, type ToSurvey } from '../../shared/survey/messages.ts';
import { answerToProbe } from '../../shared/survey/prober.ts';
import { GuardedRoom, type RoomSetup } from './guarded-room.ts';
import { name, signal, TO_ROOM } from './messages.ts';

/** Sets a survey's room apart from the race room that may have the same code. */
export const SURVEY_PREFIX = 'survey-';
/** An empty room stays open this long: a phone closes the socket while its user sends the link from another app. */
const KEEP_EMPTY_MS = 120_000;

const count = z.int().min(0);
const rttMs = z.number().min(0).max(MAX_RTT_MS);
const path = z
  .object({
    sent: count,
    lost: count,
    burstMs: z.number().min(0),
    rttMs: z.object({ p5: rttMs, p50: rttMs, p95: rttMs }),
  })
  .refine(({ sent, lost }) => lost < sent);

const TO_SURVEY: { [Type in keyof ToSurvey]: z.ZodType<ToSurvey[Type]> } = {
  hello: z.object({ key: z.string().min(16).max(64), name, sharesAddress: z.boolean() }),
  start: TO_ROOM.start,
  measurements: z.object({
    run: count,
    transport: TO_ROOM.transport,
    server: path.nullable(),
    peers: z.array(z.object({ address: count, path })).max(MAX_PEERS),
  }),
  transport: TO_ROOM.transport,
  signal: signal.extend({ peer: count }),
};

/** A group at /survey. The room answers their probes, passes on their signals, and pools what they measured. */
export class SurveyRoom extends GuardedRoom {
  #survey!: SurveyLifecycle;
  #occupiedAtMs = performance.now();

  override onCreate(setup: RoomSetup): void {
    super.onCreate(setup);
    const survey = new SurveyLifecycle(this.roomId.slice(SURVEY_PREFIX.length), this.context.settings.iceServers);
    this.#survey = survey;
    this.maxClients = MAX_PEERS;
    this.autoDispose = false;
    this.listen('hello', TO_SURVEY.hello, ({ client }, hello) => {
      const replaced = survey.join(client.sessionId, hello, performance.now());
      if (replaced !== null) this.expel(replaced, 'replaced');
      this.#publish();
    });
    this.listen('start', TO_SURVEY.start, ({ client }) => {
      survey.start(client.sessionId, performance.now());
      this.#publish();
    });
    this.listen('measurements', TO_SURVEY.measurements, ({ client }, measurements) => {
      survey.report(client.sessionId, measurements);
      if (survey.advance(performance.now())) this.#publish();
    });
    this.listen('transport', TO_SURVEY.transport, (connection, transport) => {
      connection.transport = transport;
    });
    this.listen('signal', TO_SURVEY.signal, ({ client }, signal) => {
      const route = survey.routeSignal(client.sessionId, signal.peer);
      if (route) this.#tell(route.to, 'signal', { ...signal, peer: route.fromAddress });
    });
  }

  override onLeave(client: Client): void {
    super.onLeave(client);
    this.#survey.leave(client.sessionId);
    this.#publish();
  }

  protected onPacket(id: string, bytes: Uint8Array, nowMs: number): void {
    const answer = answerToProbe(bytes);
    if (answer) this.connections.get(id)?.send(answer, false, nowMs);
    else this.context.counters.drop('malformed');
  }

  protected sweep(nowMs: number): void {
    if (this.#survey.advance(nowMs)) this.#publish();
    if (this.#survey.phase !== 'waiting')
      for (const id of this.connections.keys()) this.context.occupancy.markActive(id);
    if (this.connections.size > 0) this.#occupiedAtMs = nowMs;
    else if (nowMs - this.#occupiedAtMs > KEEP_EMPTY_MS) void this.close('expired');
  }

  #publish(): void {
    for (const id of this.connections.keys()) {
      const view = this.#survey.viewFor(id, performance.now());
      if (view) this.#tell(id, 'survey', view);
    }
  }

  #tell<Type extends keyof FromSurvey>(id: string, type: Type, message: FromSurvey[Type]): void {
    this.connections.get(id)?.client.send(type as string, message);
  }
}
