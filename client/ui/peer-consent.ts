import type { Platform } from '../../shared/connection/platform.ts';

/**
 * A platform whose connections to peers wait for `granted`. A browser gathers no address before it describes its end
 * of a connection, so until then peers learn none, and the race runs through the server's relay.
 */
export function withPeerConsent(platform: Platform, granted: Promise<void>): Platform {
  const { createRtc } = platform;
  if (!createRtc) return platform;
  return {
    ...platform,
    createRtc(options) {
      const rtc = createRtc(options);
      if (options.to !== 'peer') return rtc;
      return {
        ...rtc,
        offer: () => granted.then(() => rtc.offer()),
        answer: (sdp) => granted.then(() => rtc.answer(sdp)),
      };
    },
  };
}
