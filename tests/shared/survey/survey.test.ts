import { parseScenario } from '../../../shared/lab/inputs/scenario-text.ts';
import { Link, PERFECT_LINK } from '../../../shared/lab/link.ts';
import { directRttMs, serverRttMs } from '../../../shared/lab/scenario.ts';
import { SurveyLifecycle } from '../../../shared/survey/lifecycle.ts';
import { PathMeter } from '../../../shared/survey/path-meter.ts';
import { racesOf } from '../../../shared/survey/races.ts';
import { planSurvey } from '../../../shared/survey/scenario.ts';
import { compareFlagsOf } from '../../support/compare-flags.ts';

const ICE = [{ urls: 'turn:turn.example:3478', username: 'user', credential: 'secret' }];
const pathOf = (p50, more = {}) => ({ sent: 100, lost: 0, burstMs: 0, rttMs: { p5: p50, p50, p95: p50 }, ...more });

/** A connection's id is its player's name, with a digit for one who has come back. */
function startSurvey(...ids) {
  const survey = new SurveyLifecycle('BCDFG', ICE);
  const join = (id, nowMs, sharesAddress = true) =>
    survey.join(id, { key: id.slice(0, 3), name: id.slice(0, 3), sharesAddress }, nowMs);
  const view = (id, nowMs = 0) => survey.viewFor(id, nowMs);
  const report = (id, peers = [], run = 1) => {
    const paths = peers.map((peer) => ({ address: view(peer).me.address, path: pathOf(80) }));
    survey.report(id, { run, transport: 'udp', server: pathOf(40), peers: paths });
  };
  for (const id of ids) join(id, 0);
  survey.start(ids[0], 0);
  return { survey, join, view, report };
}

describe('a run', () => {
  test('leaves out one who left and one who fell silent, and waits only five seconds for the latter', () => {
    const { survey, view, report } = startSurvey('Ann', 'Ben', 'Cat', 'Dee');
    survey.leave('Ann');
    expect([survey.advance(29_999), survey.advance(30_000)]).toEqual([false, true]);
    report('Ben', ['Cat', 'Dee']);
    report('Cat');
    report('Dee', [], 0);
    expect([survey.advance(34_999), survey.advance(35_000)]).toEqual([false, true]);
    expect(view('Cat')).toMatchObject({ phase: 'waiting', myIndex: 1 });
    expect(view('Dee').myIndex).toBeNull();
    expect(view('Cat').result).toMatchObject({
      pairs: [{ players: [0, 1], direct: pathOf(80) }],
      leftOut: [
        { name: 'Ann', why: 'left' },
        { name: 'Dee', why: 'silent' },
      ],
    });
  });

  test('lasts longer for late joiners, up to a limit, and cannot be started over them', () => {
    const { survey, join, view, report } = startSurvey('Ann');
    join('Ben', 25_000);
    survey.start('Ben', 25_000);
    expect(view('Ann', 25_000)).toMatchObject({ run: 1, remainingMs: 15_000 });
    join('Cat', 39_000);
    expect(view('Ann', 39_000).remainingMs).toBe(6000);
    survey.advance(45_000);
    for (const id of ['Ann', 'Ben']) report(id);
    survey.advance(45_000);
    expect(view('Ann').result).toMatchObject({
      pairs: [{ direct: 'failed' }],
      leftOut: [{ name: 'Cat', why: 'late' }],
    });
  });

  test('knows a page again after a reload, whether or not its old connection has closed', () => {
    const { survey, join, view, report } = startSurvey('Ann', 'Ben');
    survey.leave('Ann');
    expect([join('Ann2', 5000), join('Ben2', 5000)]).toEqual([null, 'Ben']);
    survey.leave('Ben');
    survey.advance(30_000);
    for (const id of ['Ann2', 'Ben2']) report(id);
    survey.advance(30_000);
    join('Ann3', 40_000);
    expect(view('Ann3')).toMatchObject({
      myIndex: 0,
      result: { players: [{ name: 'Ann' }, { name: 'Ben' }], leftOut: [] },
    });
  });

  test('routes no WebRTC signal to or from a player who declined, and shows nobody a key', () => {
    const { survey, join, view } = startSurvey('Ann', 'Ben');
    join('Cat', 0, false);
    expect(survey.routeSignal('Ben', 0)).toEqual({ to: 'Ann', fromAddress: 1 });
    expect([survey.routeSignal('Ann', 2), survey.routeSignal('Cat', 0), survey.routeSignal('Ann', 9)]).toEqual([
      null,
      null,
      null,
    ]);
    expect([view('Ann').iceServers, view('Cat').iceServers]).toEqual([ICE, []]);
    expect(JSON.stringify(view('Ann'))).not.toContain('key');
  });
});

const playerOf = (name, server, more = {}) => ({ name, sharesAddress: true, transport: 'udp', server, ...more });
const resultOf = (players, direct) => ({
  run: 1,
  players,
  pairs: players.flatMap((_, a) => players.flatMap((_, b) => (a < b ? [{ players: [a, b], direct }] : []))),
  leftOut: [],
  hadIceServers: true,
});
const scenarioOf = (result) => parseScenario(planSurvey(result).scenario, 'survey.yaml').candidates[0].scenario;

describe('the scenario', () => {
  test('gives back the link that was probed', () => {
    const spec = { ...PERFECT_LINK, delayMs: 40, jitterMs: 10, lossPct: 5, burstMs: 60 };
    const [out, back] = [1 << 20, 2 << 20].map((seed) => new Link(spec, seed));
    const meter = new PathMeter();
    for (let id = 0; id < 20_000; id++) {
      meter.noteSent(id, id * 16);
      out.cross(10, id * 16, (atMs) => back.cross(10, atMs, (backAtMs) => meter.noteAnswer(id, backAtMs)));
    }
    const path = meter.summary(20_000 * 16);
    const found = scenarioOf(resultOf([playerOf('Ann', path), playerOf('Ben', path)], path)).between[1][0];
    for (const [key, share] of Object.entries({ delayMs: 0.01, jitterMs: 0.05, lossPct: 0.2, burstMs: 0.25 }))
      expect([key, Math.abs(found[key] / spec[key] - 1) < share]).toEqual([key, true]);
  });

  test('counts no probe as lost while its answer may still come', () => {
    const meter = new PathMeter();
    for (let id = 0; id < 10; id++) meter.noteSent(id, id * 500);
    expect(meter.summary(5000)).toBeNull();
    for (const id of [0, 1, 2, 4, 5, 5]) meter.noteAnswer(id, id * 500 + 30);
    expect(meter.summary(5000)).toMatchObject({ sent: 6, lost: 1, rttMs: { p50: 30 } });
  });

  test('keeps any name as text, and brings a dreadful path within the file’s limits', () => {
    const names = ['007', 'null', 'a: b, {c} #', '2'];
    const dreadful = pathOf(1900, { lost: 95, burstMs: 1e6, rttMs: { p5: 0, p50: 1900, p95: 2000 } });
    const { scenario } = planSurvey(
      resultOf(
        names.map((name) => playerOf(name, dreadful)),
        'failed',
      ),
    );
    expect(parseScenario(scenario, 'survey.yaml').players.map(({ name }) => name)).toEqual(names);
  });

  test('sends a pair with no direct path by way of the server, and offers only the arms that all can use', () => {
    const players = [playerOf('Ann', pathOf(40)), playerOf('Ben', pathOf(100))];
    const scenario = scenarioOf(resultOf(players, 'declined'));
    expect([serverRttMs(scenario.players[1]), directRttMs(scenario, 0, 1)]).toEqual([100, 140]);
    expect(planSurvey(resultOf(players, 'declined')).arms).toEqual(['server', 'p2p-relay']);
    const noUdp = planSurvey(resultOf([players[0], { ...players[1], transport: 'ws' }], 'failed'));
    expect(noUdp).toMatchObject({
      arms: ['server-ws'],
      omissions: [expect.stringContaining('Ben'), expect.any(String)],
    });
    expect(planSurvey(resultOf([players[0]], 'failed'))).toBeNull();
  });

  test('comes with a command that asks for the page’s own races', () => {
    const plan = planSurvey(resultOf([playerOf('Ann', pathOf(40)), playerOf('Ben', pathOf(100))], pathOf(60)));
    const flags = compareFlagsOf(plan.command);
    const asked = flags.arms.flatMap((arm) =>
      Array.from({ length: flags.seeds }, (_, index) => [arm, flags.seed + index, flags.track, flags.laps]),
    );
    expect(racesOf(plan).trials.map(({ arm, seed, track, laps }) => [arm, seed, track.name, laps])).toEqual(asked);
    expect(flags.scenario).toEqual(['survey.yaml']);
  });
});
