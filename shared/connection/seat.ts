// Getting a seat in a room, and getting it back.
import { PROTOCOL_VERSION } from '../protocol/header.ts';
import type { JoinRequest, Reservation, SeatReply, SurveyRequest } from '../room/messages.ts';
import { isRefusalReason, Refusal } from '../room/refusal.ts';
import { type Platform, type RoomSocket, within } from './platform.ts';

/** Takes a seat back after a drop or a reload. It is plain JSON, and a secret. */
export interface Ticket {
  version: number;
  seat: Reservation;
}

const REQUEST_LIMIT_MS = 10_000;
const OPEN_LIMIT_MS = 8000;
/** Colyseus's error codes for a room or a seat that is not there. */
const SEAT_IS_GONE = [522, 524];

export async function reserveSeat(
  platform: Platform,
  request: JoinRequest | SurveyRequest | { to: 'doctor' },
): Promise<Reservation> {
  const asking = platform.requestSeat({ ...request, version: PROTOCOL_VERSION });
  const answer = await within(platform, REQUEST_LIMIT_MS, asking).catch((cause) => {
    throw new Refusal('unreachable', { cause });
  });
  const reply = Object(answer) as SeatReply;
  if ('seat' in reply) return reply.seat;
  // Anything else is a proxy's error page, or another site altogether.
  throw new Refusal(isRefusalReason(reply.refused) ? reply.refused : 'unreachable');
}

export async function takeSeat(platform: Platform, seat: Reservation): Promise<RoomSocket> {
  try {
    const socket = await within(platform, OPEN_LIMIT_MS, platform.openSocket(seat), (late) => late.connection.close());
    // The SDK's own retries give up on a young connection, and queue stale packets meanwhile.
    socket.reconnection.enabled = false;
    return socket;
  } catch (cause) {
    throw new Refusal(SEAT_IS_GONE.includes(Object(cause).code) ? 'expired' : 'no-websocket', { cause });
  }
}

/** The token changes with every connection. */
export function ticketFor(seat: Reservation, socket: RoomSocket): Ticket {
  return { version: PROTOCOL_VERSION, seat: { ...seat, reconnectionToken: socket.reconnectionToken.split(':')[1] } };
}

/** Checks what came out of storage. */
export function seatOfTicket(stored: unknown): Reservation {
  const { version, seat } = Object(stored) as Partial<Ticket>;
  const fields = [seat?.name, seat?.roomId, seat?.processId, seat?.sessionId, seat?.reconnectionToken];
  if (seat && version === PROTOCOL_VERSION && fields.every((field) => typeof field === 'string')) return seat;
  throw new Refusal('expired');
}
