// Keeps results or metrics to those who know the server's password.
import type { RequestHandler } from 'express';
import type { Settings } from '../config/settings.ts';
import { RateLimit } from '../limits/rate-limit.ts';
import { secretsMatch } from '../limits/secrets-match.ts';
import { refuse } from './replies.ts';

/** HTTP Basic, which a browser asks for by itself and Prometheus can send. The user name is ignored. */
export function passwordCheck({ password, maxGuessesPerMinute }: Settings): RequestHandler {
  const guesses = new RateLimit(maxGuessesPerMinute);
  return (request, response, next) => {
    const address = request.ip ?? '';
    // Before the password is looked at, or the answer would still tell a right guess from a wrong one.
    if (guesses.isBlocked(address)) refuse(429, 'Too many wrong passwords came from your address. Wait a minute.');
    const credentials = /^Basic +(\S+)$/i.exec(request.get('authorization') ?? '')?.[1];
    const given =
      credentials &&
      Buffer.from(credentials, 'base64')
        .toString()
        .replace(/^[^:]*:/, '');
    if (given && password !== null && secretsMatch(given, password)) return next();
    response.set('WWW-Authenticate', 'Basic realm="Chicane", charset="UTF-8"');
    if (!given) refuse(401, "This is private. Give the server's password, with any user name.");
    guesses.count(address);
    refuse(401, "That is not the server's password.");
  };
}
