import { type Logger, pino } from 'pino';
import pretty from 'pino-pretty';
import type { Settings } from './config/settings.ts';

export type Log = Logger;

const SECRET_KEYS = ['password', 'adminToken', 'token', 'reconnectionToken', 'redisUrl', 'credential', 'authorization'];

/** Logs to standard error: plain lines on a terminal, and one JSON object a line anywhere else. */
export function createLog(level: Settings['logLevel']): Log {
  const options = {
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
    // A failed Redis command carries its arguments, and those of AUTH are the password.
    redact: [...SECRET_KEYS.flatMap((key) => [key, `*.${key}`]), 'err.command'],
  };
  const destination = process.stderr.isTTY
    ? pretty({ destination: process.stderr, ignore: 'pid,hostname', singleLine: true })
    : process.stderr;
  return pino(options, destination);
}
