// The kinds of value that a setting takes. Flags, variables and the file all give text; code gives the value itself.
import { isIPv6 } from 'node:net';
import { z } from 'zod';
import type { IceServer } from '../../shared/room/messages.ts';

export interface Kind<Value> {
  /** Completes "it must be …", in errors and in the docs. */
  expects: string;
  /** Names the flag's argument in `--help`. A switch has none. */
  placeholder: string | null;
  schema: z.ZodType<Value>;
  /** Text that makes no sense is passed on as it is, for the schema to refuse. */
  fromText(text: string): unknown;
}

const fromDigits = (text: string) => (/^\d*\.?\d+(e[+-]?\d+)?$/i.test(text.trim()) ? Number(text) : text);
const trimmed = (text: string) => text.trim();

export function whole(min: number, max: number, placeholder = 'n'): Kind<number> {
  const schema = z.int().min(min).max(max);
  // "1.000" is a thousand in much of the world, so it is not taken for one.
  const fromText = (text: string) => (/^\d+(\.0)?$/.test(text.trim()) ? Number(text) : text);
  return { expects: `a whole number from ${min} to ${max}`, placeholder, schema, fromText };
}

export const fraction: Kind<number> = {
  expects: 'a number from 0 to 1',
  placeholder: 'n',
  schema: z.number().min(0).max(1),
  fromText: fromDigits,
};

export function text(minLength: number, maxLength: number, placeholder = 'text'): Kind<string> {
  const length = minLength > 0 ? `${minLength} to ${maxLength}` : `up to ${maxLength}`;
  const schema = z.string().min(minLength).max(maxLength);
  return { expects: `text of ${length} characters`, placeholder, schema, fromText: (given) => given };
}

export function matching(pattern: RegExp, expects: string, placeholder: string): Kind<string> {
  return { expects, placeholder, schema: z.string().regex(pattern), fromText: trimmed };
}

export function oneOf<const Value extends string | number>(values: readonly Value[]): Kind<Value> {
  return {
    expects: `${values.slice(0, -1).join(', ')} or ${values.at(-1)}`,
    placeholder: values.join('|'),
    schema: z.literal(values),
    fromText: (given) => values.find((value) => String(value) === given.trim().toLowerCase()) ?? given,
  };
}

export const toggle: Kind<boolean> = {
  expects: 'true or false',
  placeholder: null,
  schema: z.boolean(),
  fromText: (given) => z.stringbool().safeParse(given.trim()).data ?? given,
};

export function listOf<Item>(item: Kind<Item>): Kind<Item[]> {
  return {
    expects: `a list of ${item.expects}`,
    placeholder: `${item.placeholder},…`,
    schema: z.array(item.schema),
    fromText: (given) => given.split(',').map(trimmed).filter(Boolean).map(item.fromText),
  };
}

export function orNone<Value>(kind: Kind<Value>): Kind<Value | null> {
  return { ...kind, schema: kind.schema.nullable(), fromText: (given) => (given === '' ? null : kind.fromText(given)) };
}

export const hostName: Kind<string> = {
  expects: 'a host name or IP address, with no scheme or port',
  placeholder: 'host',
  schema: z.union([z.hostname(), z.ipv6()]),
  fromText: (given) => given.trim().replace(/^\[(.*)\]$/, '$1'),
};

export const urlPath: Kind<string> = {
  ...matching(/^(\/[\w-][\w.-]*)*$/, 'a path such as /race', 'path'),
  fromText: (given) => `/${given.trim().replace(/^\//, '')}`.replace(/\/$/, ''),
};

export const proxyAddress: Kind<string> = {
  expects: 'IP addresses, CIDR ranges, loopback or private',
  placeholder: 'address',
  schema: z.union([z.literal(['loopback', 'private']), z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()]).refine(
    // A range that holds every address would let anyone claim to be anyone.
    (range) => !range.endsWith('/0'),
  ),
  fromText: trimmed,
};

const ICE_URL = /^(stun|turn)s?:(?:\[(.+)\]|[\w.-]+)(?::(\d{1,5}))?(\?transport=(?:udp|tcp))?$/;
/** RFC 8489's limit on a user name, past which browsers throw. */
const MAX_ICE_USERNAME_BYTES = 509;

/** A browser throws on any other server, and then makes no peer connection at all. */
function browsersAccept({ urls, username, credential }: IceServer): boolean {
  const [, scheme, ipv6, port = '1', transport] = ICE_URL.exec(urls) ?? [];
  if (!scheme || Number(port) < 1 || Number(port) > 65535 || (ipv6 && !isIPv6(ipv6))) return false;
  if (scheme === 'stun') return !transport;
  return Boolean(username && credential && Buffer.byteLength(username) <= MAX_ICE_USERNAME_BYTES);
}

export const iceServer: Kind<IceServer> = {
  expects: 'URLs such as stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT[?transport=tcp], with ports from 1 to 65535',
  placeholder: 'url',
  schema: z
    .strictObject({
      urls: z.string().toLowerCase(),
      username: z.string().optional(),
      credential: z.string().optional(),
    })
    .refine(browsersAccept),
  fromText(given) {
    const [, scheme, username, credential, address] = /^(turns?):([^:]+):(.+)@([^@]+)$/i.exec(given) ?? [];
    return scheme ? { urls: `${scheme}:${address}`, username, credential } : { urls: given };
  },
};
