// What every request passes through, and what answers it when it fails.
import express, { type ErrorRequestHandler, type RequestHandler } from 'express';
import type { Log } from '../log.ts';
import { StoreError } from '../store/errors.ts';
import { HttpError, refuse } from './replies.ts';
import { turnTaker } from './turn-taker.ts';

// No HSTS and no upgrade of insecure requests: the game has to work on plain HTTP.
const POLICY = [
  "default-src 'self'",
  // A room may be on another server of the cluster.
  "connect-src 'self' ws: wss:",
  "img-src 'self' data: blob:",
  "style-src 'self' 'unsafe-inline'",
  "worker-src 'self' blob:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'self'",
].join('; ');

export const securityHeaders: RequestHandler = (_request, response, next) => {
  response.set({
    'Content-Security-Policy': POLICY,
    'X-Content-Type-Options': 'nosniff',
    // An invite link holds a room's code.
    'Referrer-Policy': 'no-referrer',
    'Cache-Control': 'no-store',
  });
  next();
};

/** Browsers send one request at a time on a connection, and no tool needs more than this. */
const MAX_PIPELINED = 100;

/** Node would work on every request that a connection has pipelined at once, and keep all the replies in memory. */
export function oneRequestAtATime(): RequestHandler {
  const waiting = new WeakMap<object, number>();
  return ({ socket }, response, next) => {
    if (response.socket) return next();
    const count = (change: number) => waiting.set(socket, (waiting.get(socket) ?? 0) + change).get(socket) ?? 0;
    if (count(1) > MAX_PIPELINED) return void socket.destroy();
    // Node emits this before it has finished handing over the socket.
    response.once('socket', () => {
      count(-1);
      process.nextTick(next);
    });
  };
}

/** Node would otherwise answer every request of a burst before it ran the next tick. */
export function yieldToTicks(): RequestHandler {
  const takeTurn = turnTaker();
  return (_request, _response, next) => takeTurn().then(next);
}

/** No name or id holds the null character, and PostgreSQL refuses even to compare it. */
export const noNullCharacter: RequestHandler = (request, _response, next) =>
  request.url.includes('%00') ? refuse(404, 'Nothing here has a null character in its name.') : next();

/** Routes answer with or without the prefix, so it doesn't matter whether a proxy strips it. */
export function withoutPrefix(prefix: string): RequestHandler {
  return (request, response, next) => {
    const rest = request.url.slice(prefix.length);
    if (prefix !== '' && request.path === prefix) return response.redirect(`${prefix}/${rest}`);
    if (request.url.startsWith(`${prefix}/`)) request.url = rest;
    next();
  };
}

/** Express's parser reads all of an oversized body before it answers. This answers at the first byte too many. */
export function jsonBody(limitBytes: number): RequestHandler {
  const parse = express.json({ limit: limitBytes, inflate: false });
  return (request, response, next) => {
    const tooLong = () => response.status(413).json({ error: `The body is over the limit of ${limitBytes} bytes.` });
    if (Number(request.get('content-length')) > limitBytes) return void tooLong();
    let receivedBytes = 0;
    request.on('data', (chunk) => {
      receivedBytes += chunk.length;
      if (receivedBytes > limitBytes && !response.headersSent) tooLong();
    });
    parse(request, response, (error) => {
      if (response.headersSent) return;
      // The parser's own message quotes the body, which may hold a password.
      if (error instanceof SyntaxError) response.status(400).json({ error: 'The body is not a JSON object.' });
      else next(error);
    });
  };
}

export function answerFailure(log: Log): ErrorRequestHandler {
  return (err, request, response, _next) => {
    const isRefusal = err instanceof HttpError || (err.status >= 400 && err.status < 500);
    const visitorLeft = err.code === 'ERR_STREAM_PREMATURE_CLOSE';
    if (!isRefusal && !visitorLeft) log.error({ err, path: request.path }, 'a request failed');
    if (response.headersSent || response.destroyed) response.destroy();
    else if (isRefusal) response.status(err.status).json({ error: err.message });
    else if (err instanceof StoreError && !err.isPermanent)
      response.status(503).json({ error: `The server's storage is not available: ${err.message}.` });
    else response.status(500).json({ error: 'The server failed. Its log has the cause.' });
  };
}
