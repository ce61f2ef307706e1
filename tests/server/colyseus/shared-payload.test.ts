import { getMessageBytes, Protocol } from '@colyseus/core';
import { sendWithPayload } from '../../../server/colyseus/shared-payload.ts';
import { OVAL } from '../../support/circuits.ts';

test('each client is sent the bytes that Colyseus would send, and the payload is read once', () => {
  let reads = 0;
  const counted = Object.defineProperty({}, 'points', { enumerable: true, get: () => ++reads && OVAL });
  for (const slot of [0, 15, null]) {
    const around = (track) => ({ setup: { entrants: ['payload'], track, laps: 3 }, slot });
    const sent = [];
    sendWithPayload({ enqueueRaw: (bytes) => sent.push(bytes) }, 'race', counted, around);
    expect(sent).toEqual([getMessageBytes.raw(Protocol.ROOM_DATA, 'race', around({ points: OVAL }))]);
  }
  expect(reads).toBe(1);
});
