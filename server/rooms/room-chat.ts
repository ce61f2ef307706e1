import { Chat } from '../../shared/room/chat.ts';
import type { Member } from '../../shared/room/view.ts';
import type { ClientConnection } from '../transport/client-connection.ts';

/** Carries a room's `Chat` over its members' connections. */
export class RoomChat {
  readonly #chat = new Chat();
  readonly #connections: ReadonlyMap<string, ClientConnection>;

  constructor(connections: ReadonlyMap<string, ClientConnection>) {
    this.#connections = connections;
  }

  sendHistory(connection: ClientConnection): void {
    if (this.#chat.history.length > 0) connection.tell('chat', this.#chat.history);
  }

  say(member: Member | undefined, text: string): void {
    if (!member) return;
    const line = this.#chat.say(member, text, performance.now());
    if (line === 'too-fast') this.#connections.get(member.id)?.tell('chatTooFast', text);
    else if (line) for (const connection of this.#connections.values()) connection.tell('chat', [line]);
  }
}
