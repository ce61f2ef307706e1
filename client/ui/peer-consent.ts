import type { Platform } from '../../shared/connection/platform.ts';

/**
 * A platform whose calls to peers wait for `granted`. A browser gathers no address before it describes its end of a
 * call, so until then peers learn none, and the race runs through the server's relay.
 */
export function withPeerConsent(platform: Platform, granted: Promise<void>): Platform {
  const { dial } = platform;
  if (!dial) return platform;
  return {
    ...platform,
    dial(options) {
      const call = dial(options);
      if (options.to !== 'peer') return call;
      return {
        ...call,
        offer: () => granted.then(() => call.offer()),
        answer: (sdp) => granted.then(() => call.answer(sdp)),
      };
    },
  };
}
