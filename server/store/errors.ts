// Names the cause of a failure in either database or on the disk.

export const SQLITE_CORRUPT = 11;

/** Its message completes "it could not be stored: …", and holds no password. */
export class StoreError extends Error {
  /** The fault is in the data or the code, so trying again can't help. */
  readonly isPermanent: boolean;

  constructor(message: string, isPermanent = false, options?: ErrorOptions) {
    super(message, options);
    this.isPermanent = isPermanent;
  }
}

const FULL = 'the disk is full';
const READ_ONLY = 'this user may not write there, or the disk is read-only';
const LOCKED = 'another program has locked results.db';
const DAMAGED = 'it is damaged. Restore a backup, or move the file away to start afresh';
const NO_DESCRIPTORS = 'too many files and sockets are open';

/** By SQLite's primary result code. */
const SQLITE_CAUSES: Record<number, string> = {
  5: LOCKED,
  6: LOCKED,
  7: 'there is no memory left',
  8: READ_ONLY,
  10: 'the disk reported an error',
  [SQLITE_CORRUPT]: DAMAGED,
  13: FULL,
  14: 'SQLite could not open a file',
  15: LOCKED,
  26: DAMAGED,
};

/** A value that is too big, breaks a constraint, or has the wrong type. */
const SQLITE_BAD_DATA = [18, 19, 20];

const SYSTEM_CAUSES: Record<string, string> = {
  ENOSPC: FULL,
  EDQUOT: "this user's disk quota is used up",
  EROFS: READ_ONLY,
  EACCES: READ_ONLY,
  EPERM: READ_ONLY,
  EMFILE: NO_DESCRIPTORS,
  ENFILE: NO_DESCRIPTORS,
};

/** PostgreSQL's classes of error for bad data and for a broken constraint. */
const POSTGRES_BAD_DATA = /^2[23]/;

export function explain(error: unknown): StoreError {
  if (error instanceof StoreError) return error;
  const { message, errcode, code = '', syscall, severity } = error as NodeJS.ErrnoException & DatabaseFields;
  const because = (text: string, isPermanent = false) => new StoreError(text, isPermanent, { cause: error });
  if (errcode !== undefined) {
    const cause = SQLITE_CAUSES[errcode % 256];
    return because(cause ? `${cause} (${message})` : message, SQLITE_BAD_DATA.includes(errcode % 256));
  }
  if (syscall) return because(`${SYSTEM_CAUSES[code] ?? 'a file could not be used'} (${code} in ${syscall})`);
  if (severity) return because(`PostgreSQL answered "${message}"`, POSTGRES_BAD_DATA.test(code));
  return because(message, true);
}

interface DatabaseFields {
  errcode?: number;
  severity?: string;
}
