// The kinds of value that a setting takes. Flags, variables and the file all give text; code gives the value itself.
import { z } from 'zod';

export interface Kind<Value> {
  /** Completes "it must be …", in errors and in the docs. */
  expects: string;
  /** Names the flag's argument in `--help`. A switch has none. */
  placeholder: string | null;
  schema: z.ZodType<Value>;
  /** Text that makes no sense is passed on as it is, for the schema to refuse. */
  fromText(text: string): unknown;
}

export interface IceServer {
  urls: string;
  username?: string;
  credential?: string;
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

export const iceServer: Kind<IceServer> = {
  expects: 'URLs such as stun:HOST:PORT or turn:USER:PASSWORD@HOST:PORT',
  placeholder: 'url',
  schema: z
    .strictObject({
      urls: z.string().regex(/^(stun|turn)s?:([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(\?transport=(udp|tcp))?$/i),
      username: z.string().optional(),
      credential: z.string().optional(),
    })
    // A browser throws on a TURN server without credentials.
    .refine(({ urls, username, credential }) => !/^turn/i.test(urls) || Boolean(username && credential)),
  fromText(given) {
    const [, scheme, username, credential, address] = /^(turns?):([^:]+):(.+)@([^@]+)$/i.exec(given) ?? [];
    return scheme ? { urls: `${scheme}:${address}`, username, credential } : { urls: given };
  },
};
