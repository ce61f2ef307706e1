// The server of storage.ts, in a process of its own. It runs whichever of `actions` its parent names.
import { randomBytes } from 'node:crypto';
import { fromCode, resolveSettings } from '../../server/config/resolve.ts';
import { Metrics } from '../../server/http/metrics.ts';
import { openServer } from '../../server/server.ts';
import { RaceAuthority } from '../../shared/racing/race-authority.ts';
import { MAX_CARS } from '../../shared/racing/sim/state.ts';
import { finishedRace } from '../support/races.ts';

let latenessMs = [];
let longRace;
Metrics.prototype.tickRan = (lateMs) => latenessMs.push(lateMs);
const { store, settings, stop } = await openServer(resolveSettings(fromCode(JSON.parse(process.argv[2]))));

/** A loop with a bend every 250 m or so. */
function circuit(lengthM) {
  const count = Math.round(lengthM / 5);
  const points = Array.from({ length: count }, (_, index) => {
    const angleRad = (2 * Math.PI * index) / count;
    const radiusM = (0.94 * lengthM) / (2 * Math.PI) + 30 * Math.sin(Math.round(lengthM / 500) * angleRad);
    return [radiusM * Math.cos(angleRad), radiusM * Math.sin(angleRad), 7, 7].map((value) => +value.toFixed(2));
  });
  return { name: 'long', title: 'Long', points };
}

const actions = {
  /** Of the ticks since it was last asked for. */
  worstLatenessMs: () => latenessMs.splice(0).reduce((worst, lateMs) => Math.max(worst, lateMs), null),
  residentMb: () => process.memoryUsage.rss() / 1e6,
  save: (replayBytes) => store.saveRace(finishedRace({ Red: [1, 2] }, { replay: randomBytes(replayBytes) })),

  /** Races a full grid of bots in virtual time, and keeps the race just as it ends. */
  runLongRace({ km, laps }) {
    const entrants = Array.from({ length: MAX_CARS }, (_, colour) => ({ name: `Bot ${colour}`, colour, bot: true }));
    const setup = { heat: 1, track: circuit(1000 * km), laps, rules: 'classic', entrants, startTick: 300 };
    const authority = new RaceAuthority(setup, { nowMs: 0, seed: 1, snapshotHz: 20, lagLimitMs: 400 });
    while (!authority.board.ended) authority.advance(authority.nextRunAtMs);
    longRace = { setup, authority };
    latenessMs = [];
    return Math.max(...authority.board.results().map(({ lapsMs }) => lapsMs.length));
  },
  encodeLongRaceHere: () => longRace.authority.replay().length,
  /** What a room does at the end of a race. */
  saveLongRace() {
    const { setup, authority } = longRace;
    return store.saveRace({
      mode: 'server',
      setup,
      results: authority.board.results(),
      replay: authority.replayDraft(),
    });
  },
};

process.on('message', async ([action, argument]) => process.send({ value: await actions[action](argument) }));
process.on('disconnect', () => stop().then(() => process.exit(0)));
process.send({ value: settings.port });
