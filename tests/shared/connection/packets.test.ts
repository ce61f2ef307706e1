import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { decodeHeartbeat, encodeHeartbeat } from '../../../shared/protocol/heartbeat.ts';
import { decodeRelay, encodeRelay } from '../../../shared/protocol/relay.ts';
import { closeCodeOf, Refusal, reasonOfClose } from '../../../shared/room/refusal.ts';

test('a heartbeat round-trips', () => {
  const heartbeats = fc.record({
    answer: fc.boolean(),
    stampUs: fc.integer({ min: 0, max: 0xffff_ffff }),
    rttMs: fc.option(fc.nat(0xfffe)),
  });
  fc.assert(fc.property(heartbeats, (sent) => expect(decodeHeartbeat(encodeHeartbeat(sent))).toEqual(sent)));
});

test('a relayed packet round-trips, in its own match only', () => {
  const packets = fc.record({ peer: fc.nat(15), reliable: fc.boolean(), payload: fc.uint8Array({ minLength: 1 }) });
  fc.assert(
    fc.property(fc.nat(1000), packets, (match, sent) => {
      expect(decodeRelay(match, encodeRelay(match, sent))).toEqual(sent);
      expect(decodeRelay(match + 1, encodeRelay(match, sent))).toBeNull();
    }),
  );
});

test('any bytes are either refused or exactly what an encoder writes', () => {
  const bytes = fc.tuple(fc.constantFrom(0x80, 0x91), fc.nat(255), fc.uint8Array({ maxLength: 8 }), fc.nat(10));
  fc.assert(
    fc.property(bytes, ([header, second, rest, length]) => {
      const given = Uint8Array.of(header, second >> length, ...rest).subarray(0, length);
      const [heartbeat, relayed] = [decodeHeartbeat(given), decodeRelay(1, given)];
      if (heartbeat) expect(encodeHeartbeat(heartbeat)).toEqual(given);
      if (relayed) expect(encodeRelay(1, relayed)).toEqual(given);
    }),
    { numRuns: 3000 },
  );
});

describe('the manual', () => {
  const read = (name) => readFileSync(new URL(`../../../docs/${name}.md`, import.meta.url), 'utf8');

  test('has examples that decode as it says', () => {
    const [heartbeat, relay] = [...read('protocol').matchAll(/^Example: `([\da-f ]+)`/gm)].map(([, hex]) =>
      Uint8Array.from(hex.split(' '), (byte) => Number.parseInt(byte, 16)),
    );
    expect(decodeHeartbeat(heartbeat)).toEqual({ answer: false, stampUs: 1_000_000, rttMs: 42 });
    expect(decodeRelay(3, relay)).toEqual({ peer: 5, reliable: true, payload: Uint8Array.of(0x73, 0x01) });
  });

  test('names every refusal, and gives the true close codes', () => {
    const page = read('rooms');
    for (let code = 4100; reasonOfClose(code); code++) {
      expect(page).toContain(`\`${reasonOfClose(code)}\``);
      expect(new Refusal(reasonOfClose(code)).message).toMatch(/^[A-Z].*\.$/);
    }
    const rows = [...page.matchAll(/^\| `([a-z-]+)` \| (41\d\d) \|/gm)];
    expect(rows.length).toBeGreaterThan(0);
    for (const [, reason, code] of rows) expect(closeCodeOf(reason)).toBe(Number(code));
  });
});
