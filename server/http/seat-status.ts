import type { SeatReply } from '../../shared/room/messages.ts';
import type { RefusalReason } from '../../shared/room/refusal.ts';

const REFUSAL_STATUS: Partial<Record<RefusalReason, number>> = {
  'password-needed': 401,
  'wrong-password': 401,
  'unknown-key': 401,
  banned: 403,
  'driver-banned': 403,
  'name-taken': 409,
  'unknown-code': 404,
  full: 409,
  'round-track-gone': 409,
  'too-many-guesses': 429,
  'too-many-rooms': 429,
  'too-many-seats': 429,
  'server-full': 503,
  'shut-down': 503,
  unavailable: 503,
  draining: 503,
};

/** The HTTP status of an answer to `POST /api/seats`. */
export function statusOfReply(reply: SeatReply): number {
  return 'seat' in reply ? 200 : (REFUSAL_STATUS[reply.refused] ?? 400);
}
