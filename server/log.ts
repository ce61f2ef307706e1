import { type DestinationStream, type Logger, pino } from 'pino';
import pretty from 'pino-pretty';
import type { Settings } from './config/settings.ts';

export type Log = Logger;

const SECRET_KEYS = [
  'password',
  'adminToken',
  'token',
  'reconnectionToken',
  'redisUrl',
  'databaseUrl',
  'credential',
  'authorization',
];

export function createLog(level: Settings['logLevel'], destination: DestinationStream = standardError()): Log {
  const options = {
    level,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
    // A failed Redis command carries its arguments, and those of AUTH are the password.
    redact: [...SECRET_KEYS.flatMap((key) => [key, `*.${key}`]), 'err.command'],
  };
  return pino(options, destination);
}

/** Plain lines on a terminal, and one JSON object a line anywhere else. */
function standardError(): DestinationStream {
  const { stderr } = process;
  return stderr.isTTY ? pretty({ destination: stderr, ignore: 'pid,hostname', singleLine: true }) : stderr;
}
