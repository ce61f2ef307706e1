import * as fc from 'fast-check';
import {
  DEFAULT_SETTINGS,
  figuresOf,
  fromQuery,
  HOST_SLOTS,
  NETWORK_SLIDERS,
  scenarioFor,
  toCommand,
  toQuery,
} from '../../../client/lab/settings.ts';
import { planOf } from '../../../server/compare/plan.ts';
import { ARM_NAMES } from '../../../shared/lab/arms.ts';
import { NETWORK_NAMES } from '../../../shared/lab/scenario.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { compareFlagsOf } from '../../support/compare-flags.ts';

const arm = fc.constantFrom(...ARM_NAMES);
const figures = fc.record(
  Object.fromEntries(
    NETWORK_SLIDERS.map(({ key, max, step }) => [key, fc.nat(max / step).map((steps) => steps * step)]),
  ),
);

const anySettings = fc.record({
  arms: fc.tuple(arm, arm),
  network: fc.oneof(fc.constantFrom(...NETWORK_NAMES), figures),
  inputDelayMs: fc.nat(250),
  host: fc.constantFrom('you', 'rival'),
  track: fc.constantFrom(...BUILT_IN_TRACKS.map(({ name }) => name)),
  seed: fc.nat(999_999),
});

test('the printed command is accepted, and plans the page’s arms, network, input delay, host and seed', () => {
  fc.assert(
    fc.property(anySettings, (settings) => {
      const flags = compareFlagsOf(toCommand(settings));
      const { arms, seeds, groups, host } = planOf(flags);
      expect(flags.inputDelay).toBe(settings.inputDelayMs);
      expect(host).toBe(arms.includes('hosted') ? HOST_SLOTS[settings.host] : undefined);
      expect([arms, seeds[0]]).toEqual([[...new Set(settings.arms)], settings.seed]);
      expect(groups[0].candidates[0].scenario).toEqual(scenarioFor(settings.network));
    }),
    { numRuns: 60 },
  );
});

test('a link holds every setting', () => {
  fc.assert(
    fc.property(anySettings, (settings) => expect(fromQuery(toQuery(settings))).toEqual({ settings, problems: [] })),
  );
});

test('a bare link gives the defaults, and unknown parameters are ignored', () => {
  for (const query of ['', '?utm_source=chat', '?rtt=&arms=']) {
    expect(fromQuery(query)).toEqual({ settings: DEFAULT_SETTINGS, problems: [] });
  }
});

test('each bad value is named, and the good ones are kept', () => {
  const { settings, problems } = fromQuery(
    '?arms=carrier-pigeon,P2P-Relay&rtt=9000&jitter=-3&loss=lots&track=moon&seed=7',
  );
  expect(settings).toEqual({
    arms: ['server', 'p2p-relay'],
    network: { rttMs: 500, peerRttMs: 500, jitterMs: 0, lossPct: 2 },
    inputDelayMs: 0,
    host: 'rival',
    track: 'sprint',
    seed: 7,
  });
  expect(problems).toEqual([
    expect.stringContaining('There is no arm “carrier-pigeon”'),
    'rtt goes from 0 to 500, so 9000 became 500.',
    'jitter goes from 0 to 100, so -3 became 0.',
    'loss must be a number, so “lots” was left out.',
    expect.stringContaining('There is no track “moon”'),
  ]);
});

test('whatever a link says, the settings are ones that the page can show', () => {
  const key = fc.constantFrom(
    'arms',
    'network',
    'input-delay',
    'host',
    'track',
    'seed',
    ...NETWORK_SLIDERS.map(({ flag }) => flag),
  );
  const value = fc.oneof(fc.string(), fc.double().map(String), fc.constantFrom('constructor', '__proto__', 'lte'));
  fc.assert(
    fc.property(fc.array(fc.tuple(key, value)), (pairs) => {
      const { settings } = fromQuery(`?${new URLSearchParams(pairs)}`);
      expect(fromQuery(toQuery(settings))).toEqual({ settings, problems: [] });
    }),
  );
});

test('a figure beside a named network starts from that network', () => {
  expect(figuresOf('lte')).toEqual({ rttMs: 62, peerRttMs: 106, jitterMs: 11, lossPct: 1 });
  expect(fromQuery('?network=lte&loss=5').settings.network).toEqual({ ...figuresOf('lte'), lossPct: 5 });
});

test.each(NETWORK_NAMES)('the sliders reach as far as %s', (name) => {
  for (const { key, max } of NETWORK_SLIDERS) expect(figuresOf(name)[key]).toBeLessThanOrEqual(max);
});
