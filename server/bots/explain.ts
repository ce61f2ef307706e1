import type { ServerInfo } from '../../shared/room/http-api.ts';
import { Refusal } from '../../shared/room/refusal.ts';
import { UsageError } from '../terminal/usage.ts';
import type { FleetOptions } from './fleet.ts';

/** A refusal's own message is written for a player at a page. */
export async function explainRefusal(error: unknown, { url, room, track, count }: FleetOptions): Promise<never> {
  if (!(error instanceof Refusal)) throw error;
  switch (error.reason) {
    case 'unknown-track': {
      const { tracks } = (await (await fetch(`${url}/api/server`)).json()) as ServerInfo;
      throw new UsageError(`--track is ${track}, but the server has ${tracks.map(({ name }) => name).join(', ')}.`);
    }
    case 'unknown-code':
      throw new UsageError(`--room is ${room}, but the server has no such room.`);
    case 'password-needed':
    case 'wrong-password':
      throw new UsageError("Give the server's password with --password or CHICANE_PASSWORD.");
    case 'unknown-key':
      throw new UsageError("A --key is no driver's on this server. It may have been reissued.");
    case 'driver-banned':
      throw new Error('The host has banned the driver of a --key.');
    case 'full':
      throw new Error(`The room has no space for ${count} bots. Ask for fewer.`);
    case 'old-version':
      throw new Error('The server is another version of Chicane. Run the bots from the same one.');
    case 'unreachable':
      throw new Error(`No Chicane server answers at ${url}. Check the link, with its path prefix.`);
    default:
      throw error;
  }
}
