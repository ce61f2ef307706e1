/** The server's address. A player's address is its slot, and spectators' addresses come after every slot. */
export const SERVER = -1;

export interface Outgoing<Address = number> {
  to: Address;
  bytes: Uint8Array;
  /** Whether it must arrive, in order. The rest may be lost, doubled or overtaken. */
  reliable: boolean;
}
