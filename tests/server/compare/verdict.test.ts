import { FIGURES, figureOf } from '../../../server/compare/report.ts';
import { verdictOf } from '../../../server/compare/verdict.ts';
import { metricsOf, poolTallies } from '../../../shared/lab/tally.ts';

const flat = (value) => ({ p50: value, p95: value, p99: value });

function row(arm, { errorM = 0.2, ownMs = 20, remoteMs = 100, frozenPct = 0, noise = 0, ...others }) {
  const metrics = {
    ...metricsOf(poolTallies()),
    opponentErrorM: flat(errorM),
    inputToOwnScreenMs: flat(ownMs),
    inputToRemoteScreenMs: flat(remoteMs),
    frozenFramePct: frozenPct,
    ...others,
  };
  const range = (value) => ({ min: value * (1 - noise), max: value * (1 + noise) });
  const spread = Object.fromEntries(FIGURES.map((figure) => [figure, range(figureOf(metrics, figure))]));
  return { ...metrics, arm, path: 'udp', spread };
}
const verdict = (...rows) => verdictOf(rows).join('\n');

test('it says where each side wins, with the figures', () => {
  const text = verdict(
    row('server', { errorM: 0.1, remoteMs: 130 }),
    row('p2p-predicted', { errorM: 0.5, remoteMs: 70 }),
  );
  expect(text).toContain('The server wins on where opponents are drawn (0.1 against 0.5 m off).');
  expect(text).toContain('Peer-to-peer wins on how soon others see your moves (70 against 130 ms).');
  expect(text).toContain('Either will do');
});

test('a gap within the spread across seeds is no win', () => {
  expect(verdict(row('server', { remoteMs: 130, noise: 0.3 }), row('p2p', { remoteMs: 100 }))).not.toContain('wins');
});

test.each([
  [{}, { frozenPct: 5 }, 'choose the server'],
  [{ errorM: 3 }, {}, 'choose peer-to-peer'],
  [{ errorM: 3 }, { errorM: 2 }, 'Neither races closely on this network. Peer-to-peer draws'],
])('%j against %j: %s', (server, peer, advice) => {
  expect(verdict(row('server', server), row('p2p', peer))).toContain(advice);
});

test('a thin client does not stand for the server, however well it places opponents', () => {
  const text = verdict(row('server-thin', { errorM: 0.1, ownMs: 200 }), row('server', { errorM: 0.3 }));
  expect(text).toMatch(/^server \(udp\) is good enough.*\nAdd an arm of the other mode/);
});

test('an arm that showed no opponent wins nothing', () => {
  const blind = { ...row('server', {}), ...metricsOf(poolTallies()) };
  expect(verdictOf([blind, row('p2p', {})])).toEqual([
    'server (udp) is no use here: no screen showed an opponent.',
    expect.stringContaining('p2p (udp) is good enough'),
    expect.stringContaining('choose peer-to-peer'),
  ]);
  expect(verdict(blind, row('server-ws', { errorM: 3 }))).toMatch(/^server-ws/);
});

test('an arm whose cars never touched does not win on contacts', () => {
  const against = (contactsPerMinute) =>
    verdict(
      row('server', { contactsPerMinute, contactDisagreementPct: 0 }),
      row('p2p', { contactsPerMinute: 10, contactDisagreementPct: 40 }),
    );
  expect(against(5)).toContain('The server wins on agreeing on contacts');
  expect(against(0)).not.toContain('agreeing on contacts');
  expect(against(0)).toContain('No cars touched under server,');
});
