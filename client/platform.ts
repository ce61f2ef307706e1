// The browser's sockets, timers and clock, as the `Platform` that `shared/connection` runs on.
import { Client } from '@colyseus/sdk';
import {
  type Platform,
  RELIABLE_CHANNEL_ID,
  type RtcConnection,
  type RtcOptions,
  UNRELIABLE_CHANNEL_ID,
} from '../shared/connection/platform.ts';

const MAX_BUFFERED_BYTES = 64 * 1024;

/** `base` is the folder of the game's pages, path prefix included. Its clock is `performance.now()`. */
export function browserPlatform(base = new URL('.', location.href)): Platform {
  const colyseus = new Client(base.href);
  return {
    serverHost: base.hostname,
    now: () => performance.now(),
    sleptMs: () => Date.now() - performance.now(),
    after(delayMs, run) {
      const timer = setTimeout(run, delayMs);
      return () => clearTimeout(timer);
    },
    async requestSeat(request) {
      const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(request) };
      return (await fetch(new URL('api/seats', base), init)).json();
    },
    openSocket: (seat) => colyseus.consumeSeatReservation(seat),
    createRtc: typeof RTCPeerConnection === 'function' ? createRtc : null,
  };
}

function createRtc({ to, iceServers, onCandidate, onOpen, onPacket, onClose }: RtcOptions): RtcConnection {
  const connection = new RTCPeerConnection({ iceServers: [...iceServers] });
  const unreliable = { negotiated: true, id: UNRELIABLE_CHANNEL_ID, ordered: false, maxRetransmits: 0 };
  const channels = [connection.createDataChannel('unreliable', unreliable)];
  if (to === 'peer')
    channels.push(connection.createDataChannel('reliable', { negotiated: true, id: RELIABLE_CHANNEL_ID }));

  const closing = new AbortController();
  const { signal } = closing;
  for (const channel of channels) {
    channel.binaryType = 'arraybuffer';
    channel.addEventListener('message', ({ data }) => data instanceof ArrayBuffer && onPacket(new Uint8Array(data)), {
      signal,
    });
    channel.addEventListener('close', onClose, { signal });
  }
  channels[0].addEventListener('open', () => onOpen?.(), { signal });
  connection.addEventListener(
    'icecandidate',
    ({ candidate }) => candidate?.candidate && onCandidate?.(candidate.candidate),
    { signal },
  );
  connection.addEventListener('connectionstatechange', () => connection.connectionState === 'failed' && onClose(), {
    signal,
  });

  const describe = async () => {
    await connection.setLocalDescription();
    return connection.localDescription?.sdp ?? '';
  };
  return {
    offer: describe,
    answer: (sdp) => connection.setRemoteDescription({ type: 'offer', sdp }).then(describe),
    accept: (sdp) => connection.setRemoteDescription({ type: 'answer', sdp }),
    addCandidate: (candidate) => connection.addIceCandidate({ candidate, sdpMLineIndex: 0 }),
    send(bytes, reliable) {
      const channel = channels[reliable ? RELIABLE_CHANNEL_ID : UNRELIABLE_CHANNEL_ID];
      // A packet queued behind this much would arrive stale, and a browser throws once its buffer is full.
      if (channel?.readyState !== 'open' || channel.bufferedAmount > MAX_BUFFERED_BYTES) return false;
      channel.send(bytes as Uint8Array<ArrayBuffer>);
      return true;
    },
    close() {
      closing.abort();
      connection.close();
    },
  };
}
