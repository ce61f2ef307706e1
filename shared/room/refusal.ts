// Why a player was turned away. Before a join the reason travels by name; after it, as the WebSocket's close code:
// 4100 plus its place in this table, so new reasons go at the end.

const MESSAGES = {
  'old-version': 'This page and the server are different versions of the game. Reload the page.',
  'bad-request': 'The server did not understand the request. Reload the page and try again.',
  'unknown-code': 'No room has that code. Check it, or ask for a new link: a room closes when its last player leaves.',
  'unknown-track': 'This server has no such track. Choose another.',
  full: 'That room is full. Try again when someone has left, or make a room of your own.',
  'password-needed': 'This server needs a password. Ask its host.',
  'wrong-password': 'That password is wrong. Check it with the host.',
  'too-many-guesses': 'Too many wrong passwords or codes came from your address. Wait a minute and try again.',
  banned: 'The host has banned your address from this server.',
  'server-full': 'The server is full. Try again in a few minutes.',
  'too-many-rooms': 'Too many rooms were made from your address. Join one of them, or wait for one to close.',
  'too-many-seats': 'Too many players have joined from your address. Close a game that is not in use.',
  unavailable: 'The server cannot seat anyone just now. Try again in a moment.',
  unreachable: 'The server does not answer. Check your connection and try again.',
  'no-websocket': 'The server answers, but no WebSocket opens to it. A proxy on the way may be blocking WebSockets.',
  expired: 'Your seat is no longer there. Join again.',
  lost: 'The connection to the server was lost. Check your network and join again.',
  'shut-down': 'The server was shut down. Results so far are saved. Try again in a moment.',
  kicked: 'The host removed you from the room.',
  replaced: 'Your seat was taken over by another tab.',
  flooding: 'The server closed the connection: it was sent more than it allows. Reload the page.',
  'room-failed': 'The room hit an error and was closed. Join another.',
  idle: 'The server is full and your seat was idle, so it was given to someone else. Join again when you want to race.',
  draining: 'The server is about to stop, and starts no more races. Try again in a few minutes.',
  'unknown-key': 'That personal link does not work on this server, or has been replaced. Ask the host for a new one.',
  'name-taken':
    'That name belongs to a driver. Choose another, or if it is yours, open your personal link on this device.',
  'driver-banned': 'The host has banned you from this server.',
  'round-track-gone': "This round's track is no longer on the server. Ask the host to choose another.",
} as const;

export type RefusalReason = keyof typeof MESSAGES;

const REASONS = Object.keys(MESSAGES) as RefusalReason[];
const FIRST_CLOSE_CODE = 4100;

/** Its message is for the player, and names a way on. */
export class Refusal extends Error {
  readonly reason: RefusalReason;

  constructor(reason: RefusalReason, options?: ErrorOptions) {
    super(MESSAGES[reason], options);
    this.reason = reason;
  }
}

export function isRefusalReason(value: unknown): value is RefusalReason {
  return REASONS.includes(value as RefusalReason);
}

export function closeCodeOf(reason: RefusalReason): number {
  return FIRST_CLOSE_CODE + REASONS.indexOf(reason);
}

/** Null for a close that gives no reason, after which the player may reconnect. */
export function reasonOfClose(code: number): RefusalReason | null {
  return REASONS[code - FIRST_CLOSE_CODE] ?? null;
}
