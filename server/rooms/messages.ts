// Whatever a client sends by name is checked here, once. Unknown fields are dropped.
import { z } from 'zod';
import { COLOURS, MAX_LAPS, MAX_PEERS, MAX_SESSION_S, MODES, RULES } from '../../shared/racing/rules/setup.ts';
import { MAX_CHAT_LENGTH } from '../../shared/room/chat.ts';
import { KEY_SHAPE } from '../../shared/room/drivers.ts';
import { HEADLESS, MAX_OTHER_KEYS, type SeatRequest, type ToRoom, type UdpOffer } from '../../shared/room/messages.ts';
import { GRID_ORDERS } from '../../shared/room/schedule.ts';
import { GRID_PLACES } from '../../shared/room/view.ts';

const upTo = (max: number) => z.int().min(0).max(max);
const sdp = z.string().max(8000);
/** A long name is cut, not refused; this only bounds the work of cleaning it. */
export const name = z.string().transform((text) => text.slice(0, 200));

const profile = z.object({ name, colour: upTo(COLOURS.length - 1), spectating: z.boolean() }).partial();
const choice = z
  .object({
    track: z.string(),
    laps: z.int().min(1).max(MAX_LAPS),
    rules: z.literal(RULES),
    bots: upTo(GRID_PLACES.server),
  })
  .partial();

/** MessagePack carries `undefined`, which would overwrite a value where it means to leave it alone. */
const defined = <Fields extends object>(fields: Fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;

const format = z
  .object({
    practiceS: upTo(MAX_SESSION_S),
    qualifyingS: upTo(MAX_SESSION_S),
    grid: z.literal(GRID_ORDERS),
    trackLimits: z.boolean(),
  })
  .partial()
  .transform(defined);

const player = profile.extend({
  version: z.int(),
  password: z.string().optional(),
  key: z.string().optional(),
  madeUpName: z.boolean().optional(),
  otherKeys: z.array(z.string()).max(MAX_OTHER_KEYS).optional(),
  headless: z.literal(HEADLESS).optional(),
});

export const seatRequest: z.ZodType<SeatRequest> = z.discriminatedUnion('to', [
  player.extend({ to: z.literal('quick') }),
  player.extend({
    to: z.literal('new'),
    mode: z.literal(MODES).optional(),
    private: z.boolean().optional(),
    format: format.optional(),
    ...choice.shape,
  }),
  player.extend({ to: z.literal('trial'), track: z.string().optional() }),
  player.extend({ to: z.literal('code'), code: z.string() }),
  player.pick({ version: true, password: true }).extend({ to: z.literal('survey'), code: z.string().optional() }),
  z.object({ to: z.literal('doctor'), version: z.int() }),
]);

export const udpOffer: z.ZodType<UdpOffer> = z.object({ sdp, host: z.string().regex(/^[\w.:[\]-]{1,253}$/) });

export const signal = z.object({
  peer: upTo(2 * MAX_PEERS - 1),
  attempt: z.int(),
  kind: z.literal(['offer', 'answer', 'candidate']),
  text: sdp,
});

export const TO_ROOM: { [Type in keyof ToRoom]: z.ZodType<ToRoom[Type]> } = {
  profile: profile.extend({ key: z.string().regex(KEY_SHAPE).optional() }),
  ready: z.boolean(),
  chat: z.string().transform((text) => text.slice(0, 2 * MAX_CHAT_LENGTH)),
  configure: choice.transform(defined),
  format,
  start: z.literal(true),
  enter: z.literal(true),
  skip: z.literal(true),
  transport: z.literal(['udp', 'ws']),
  signal,
};
