// A player's offer is rebuilt from the four values that a data channel needs. No candidate survives, so the server
// never sends to an address that a client merely names; nor does any media section.

const FIELDS = {
  mid: /^a=mid:([\w-]{1,32})\r?$/m,
  ufrag: /^a=ice-ufrag:([\w+/]{4,256})\r?$/m,
  password: /^a=ice-pwd:([\w+/]{22,256})\r?$/m,
  fingerprint: /^a=fingerprint:(sha-\d{3} [\da-f:]{95,191})\r?$/im,
};

/** Null if a value is missing or malformed. */
export function cleanOffer(sdp: string): string | null {
  const values = Object.values(FIELDS).map((pattern) => pattern.exec(sdp)?.[1]);
  if (values.includes(undefined)) return null;
  const [mid, ufrag, password, fingerprint] = values;
  return [
    'v=0',
    'o=- 0 0 IN IP4 0.0.0.0',
    's=-',
    't=0 0',
    `a=group:BUNDLE ${mid}`,
    'm=application 9 UDP/DTLS/SCTP webrtc-datachannel',
    'c=IN IP4 0.0.0.0',
    `a=mid:${mid}`,
    `a=ice-ufrag:${ufrag}`,
    `a=ice-pwd:${password}`,
    `a=fingerprint:${fingerprint}`,
    'a=setup:actpass',
    'a=sctp-port:5000',
    '',
  ].join('\r\n');
}

/** The server's own candidates name its private addresses, which are no use to a player and none of their business. */
export function withoutCandidates(sdp: string): string {
  return sdp
    .replace(/^a=(candidate|end-of-candidates).*\r\n/gm, '')
    .replace(/^c=.*/m, 'c=IN IP4 0.0.0.0')
    .replace(/^m=application \d+/m, 'm=application 9');
}
