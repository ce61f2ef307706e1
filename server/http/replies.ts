import type { Response } from 'express';
import { z } from 'zod';

/** Shaped like the errors of Express's own body parser, so that one handler answers both. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Ends the request with `{"error": message}`. */
export function refuse(status: number, message: string): never {
  throw new HttpError(status, message);
}

export function checked<Value>(schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  return refuse(400, error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
}

/** Something that a person typed, to be stored and shown. */
export function lineOfText(maxLength: number) {
  return z
    .string()
    .trim()
    .min(1, 'It is empty')
    .max(maxLength)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'It must be one line of text');
}

/** A page that needs nothing from the built client, which may be what is missing. It takes trusted text only. */
export function sendNotice(response: Response, status: number, title: string, html: string): void {
  response.status(status).send(`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title} · Chicane</title><link rel="icon" href="data:,">
<style>
  :root { color-scheme: dark }
  body { max-width: 36rem; margin: 15vh auto; padding: 0 1rem; font: 18px/1.5 system-ui, sans-serif }
</style>
<h1>${title}</h1><p>${html}</p></html>`);
}
