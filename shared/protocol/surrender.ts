// Client to server, reliable: the sender gives up. It is the header alone.
import { Kind } from './header.ts';
import { openPacket, startPacket } from './packet.ts';

export function encodeSurrender(match: number): Uint8Array {
  return startPacket(Kind.surrender, match).finish();
}

export function isSurrender(bytes: Uint8Array): boolean {
  return openPacket(Kind.surrender, bytes).finished();
}
