// Every setting, once. Flags, variables, the file, `--help` and docs/settings.md all come from this table.
import { COLOURS, MAX_LAPS, RULES } from '../../shared/racing/rules/setup.ts';
import {
  fraction,
  hostName,
  iceServer,
  type Kind,
  listOf,
  matching,
  oneOf,
  orNone,
  proxyAddress,
  text,
  toggle,
  urlPath,
  whole,
} from './kinds.ts';

export interface Setting<Value> {
  kind: Kind<Value>;
  default: Value;
  help: string;
  /** Never printed, even when it is wrong. */
  secret?: true;
}

function setting<Value>(kind: Kind<Value>, byDefault: NoInfer<Value>, help: string): Setting<Value> {
  return { kind, default: byDefault, help };
}

function secret<Value>(kind: Kind<Value>, byDefault: NoInfer<Value>, help: string): Setting<Value> {
  return { ...setting(kind, byDefault, help), secret: true };
}

const KIB = 1024;
const MIB = 1024 * KIB;
const listeningPort = whole(0, 65535, 'port');
const mappedPort = orNone(whole(1, 65535, 'port'));
const title = matching(/^\P{Cc}{1,60}$/u, 'one line of 1 to 60 characters', 'text');
const trackName = matching(/^[^\s,][^,]*$/, 'track names', 'name');
const redisUrl = matching(/^rediss?:\/\/\S+$/, 'a URL such as redis://HOST:6379', 'url');
const databaseUrl = matching(/^postgres(ql)?:\/\/\S+$/, 'a URL such as postgres://USER:PASSWORD@HOST/NAME', 'url');
const webhookUrl = matching(/^https?:\/\/[^\s/@]+(\/\S*)?$/, 'a URL such as https://HOST/PATH', 'url');
const token = matching(/^[!-~]{12,200}$/, '12 to 200 ASCII characters with no spaces', 'token');

const game = {
  name: setting(title, 'Chicane', "The server's name, shown in the menu"),
  motd: setting(text(0, 500), '', 'Message of the day, shown in the menu'),
  password: secret(orNone(text(1, 100)), null, 'Asked of every player before joining'),
  tracks: setting(listOf(trackName), [], 'The rotation of quick play, in order; all tracks if empty'),
  laps: setting(whole(1, MAX_LAPS), 3, "Laps in a race, unless a room's owner chooses"),
  bots: setting(whole(0, COLOURS.length), 6, 'Bots fill the grid up to this many cars'),
  botSkill: setting(fraction, 0.5, 'How fast the bots are; the field spreads around it'),
  rules: setting(oneOf(RULES), 'classic', "The rules, unless a room's owner chooses"),
  trackLimits: setting(toggle, true, "Void laps off the road and penalise cuts, unless a room's owner chooses"),
  chat: setting(toggle, true, 'Let the players in a room write to each other'),
  snapshotHz: setting(oneOf([20, 30, 60]), 30, 'Snapshots a second to each player'),
  lagLimitMs: setting(whole(50, 5000, 'ms'), 400, 'A car that lags by more than this cannot push or block cars'),
};

const network = {
  host: setting(orNone(hostName), null, 'The address to listen on; all of them if unset'),
  port: setting(listeningPort, 2567, 'TCP port for pages and WebSockets; 0 picks a free one'),
  udpPort: setting(listeningPort, 2568, 'UDP port that all players share; 0 picks a free one'),
  publicHost: setting(orNone(hostName), null, 'Where players reach this server; if unset, where they got the page'),
  publicPort: setting(mappedPort, null, 'The TCP port that players use, if a router or proxy maps it; 443 means HTTPS'),
  publicUdpPort: setting(mappedPort, null, 'The UDP port that players use, if a router maps it'),
  trustedProxy: setting(listOf(proxyAddress), [], 'Proxies whose X-Forwarded-For header is believed'),
  pathPrefix: setting(urlPath, '', 'The path under which a proxy serves the game'),
  iceServers: secret(listOf(iceServer), [], 'STUN and TURN servers for peer-to-peer races'),
  websocket: setting(oneOf(['auto', 'uws', 'ws']), 'auto', 'WebSocket library; auto takes uWebSockets.js if it loads'),
  lan: setting(toggle, false, 'Announce the server on the local network by mDNS'),
  redisUrl: secret(orNone(redisUrl), null, 'Share rooms with the other servers on this Redis'),
};

const operation = {
  dataDir: setting(text(1, 1000, 'folder'), 'data', 'Holds the results database and the tracks folder'),
  databaseUrl: secret(orNone(databaseUrl), null, 'Keep results, replays and bans in this PostgreSQL database'),
  replayStorageMb: setting(
    whole(0, 1_000_000, 'mb'),
    200,
    'The oldest replays are deleted past this size; 0 keeps none',
  ),
  privateResults: setting(toggle, false, 'Ask for the password before showing results and replays'),
  privateMetrics: setting(toggle, false, 'Ask for the password before showing /metrics'),
  adminToken: secret(orNone(token), null, 'Switches on the admin page and API'),
  webhookUrl: secret(orNone(webhookUrl), null, 'Post results, records and standings to this Discord or Slack webhook'),
  drainS: setting(
    whole(0, 86_400, 'seconds'),
    0,
    'How long a stop waits for the races that are on; 0 ends them at once',
  ),
  logLevel: setting(oneOf(['debug', 'info', 'warn', 'error', 'silent']), 'info', 'The least severe level to log'),
};

const limits = {
  maxRooms: setting(whole(1, 10_000), 100, 'Rooms on this server'),
  maxRoomsPerAddress: setting(whole(1, 10_000), 20, 'Open rooms made from one address'),
  maxSeats: setting(whole(1, 100_000), 320, 'Players and spectators on this server'),
  maxSeatsPerAddress: setting(whole(1, 100_000), 64, 'Players and spectators from one address'),
  idleSeatS: setting(
    whole(1, 86_400, 'seconds'),
    60,
    'On a full server, a seat idle this long gives way to a newcomer',
  ),
  maxSockets: setting(whole(32, 1_000_000), 600, "Open TCP connections, besides seated players' WebSockets"),
  maxSocketsPerAddress: setting(whole(8, 1_000_000), 200, 'The same from one address, unless it is a trusted proxy'),
  maxBodyBytes: setting(whole(KIB, MIB, 'bytes'), 8 * KIB, 'The body of an HTTP request'),
  maxMessageBytes: setting(whole(4 * KIB, MIB, 'bytes'), 32 * KIB, 'One WebSocket message'),
  maxMessagesPerS: setting(whole(100, 100_000), 600, 'Messages a second from one client, on each channel'),
  maxRelayBytesPerS: setting(whole(0, 100 * MIB, 'bytes'), 64 * KIB, 'Bytes a second relayed for one peer'),
  maxBacklogBytes: setting(
    whole(64 * KIB, MIB, 'bytes'),
    512 * KIB,
    "Unsent bytes before a client's channel is closed",
  ),
  maxGuessesPerMinute: setting(whole(1, 10_000), 20, 'Wrong passwords, or admin tokens, a minute from one address'),
};

export const SETTING_GROUPS = { Game: game, Network: network, Operation: operation, Limits: limits };

const table = { ...game, ...network, ...operation, ...limits };

export type SettingKey = keyof typeof table;
export type Settings = { [Key in SettingKey]: (typeof table)[Key]['default'] };

export const SETTINGS: Record<SettingKey, Setting<unknown>> = table;

export const DEFAULT_SETTINGS = Object.fromEntries(
  Object.entries(table).map(([key, entry]) => [key, entry.default]),
) as Readonly<Settings>;

/** `udpPort` is `--udp-port`. */
export function flagOf(key: string): string {
  return `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
}

/** `udpPort` is `CHICANE_UDP_PORT`. */
export function variableOf(key: string): string {
  return `CHICANE_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
