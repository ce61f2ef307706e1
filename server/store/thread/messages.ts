// What passes between the server's thread and the store's.
import type { Settings } from '../../config/settings.ts';

export type StoreSettings = Pick<Settings, 'dataDir' | 'databaseUrl' | 'replayStorageMb'>;

export interface Call {
  id: number;
  subject: string;
  method: string;
  args: unknown[];
}

type LogLine = [level: 'info' | 'warn' | 'error', fields: object, message: string];

export type ThreadLog = (...line: LogLine) => void;

/** What the store's thread says unasked. */
export type Notice = { type: 'log'; line: LogLine } | { type: 'waiting'; raceId: string };

export type FromThread =
  | { type: 'return'; id: number; value: unknown }
  | { type: 'throw'; id: number; message: string; isPermanent: boolean }
  | Notice;
