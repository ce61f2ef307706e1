import type { RefusalReason } from '../../shared/room/refusal.ts';
import { createRoom, isRoomListed, whileLocked } from '../colyseus/matchmaker.ts';
import type { RoomSetup } from './guarded-room.ts';
import { planOfRound } from './round-room.ts';

/** Opens a round's room on this server, unless some server has it open. Resolves with null, or with why it can't. */
export function openRoundRoom(setup: RoomSetup, code: string, address: string): Promise<RefusalReason | null> {
  const { context, openRooms } = setup;
  return whileLocked(code, async () => {
    if (openRooms.has(code) || (await isRoomListed(code))) return null;
    const round = await context.findRound(code);
    if (!round) return 'unknown-code';
    if (context.draining) return 'draining';
    if (!context.tracks.some(({ name }) => name === round.track)) return 'round-track-gone';
    const refused = context.occupancy.openRoom(code, address, true);
    if (refused) return refused;
    await createRoom('round', code, { ...setup, plan: planOfRound(round) }).catch((error) => {
      context.occupancy.closeRoom(code);
      throw error;
    });
    return null;
  });
}
