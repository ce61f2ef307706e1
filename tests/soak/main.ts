// `npm run soak`: the long run, or with `--quick` the share of it that CI runs. docs/testing.md says what each part shows.
import { Command } from 'commander';
import { decimalNumber, wholeNumber } from '../../server/terminal/usage.ts';
import { LAGS } from '../support/lag-race.ts';
import { churn } from './churn.ts';
import { runJobs } from './jobs.ts';
import { PARSERS } from './mutations.ts';

const LONG = { races: 1000, sessions: 300, broadband: 1000, dreadful: 36, lag: 10, mutations: 1_000_000, minutes: 20 };
const QUICK = { races: 10, sessions: 3, broadband: 2, dreadful: 2, mutations: 10_000, minutes: 0.25 };
const MUTATIONS_PER_ROUND = 10_000;

const { quick, seed, only, ...given } = new Command('soak')
  .option('--quick', 'a short run')
  .option('--seed <n>', 'the first seed', wholeNumber(0, 1e9), 1)
  .option('--races <n>', 'races on mixed networks, with mishaps', wholeNumber(0, 1e6))
  .option('--sessions <n>', 'timed sessions on mixed networks, with mishaps', wholeNumber(0, 1e6))
  .option('--broadband <n>', 'races on broadband, watched for frozen frames', wholeNumber(0, 1e6))
  .option('--dreadful <n>', 'races at 1,000 ms and 25% loss', wholeNumber(0, 1e6))
  .option('--lag <n>', 'races from last place for each kind of lag, faked or real', wholeNumber(0, 1e6))
  .option('--mutations <n>', 'mutated inputs', wholeNumber(0, 1e9))
  .option('--minutes <n>', 'of churn on real sockets', decimalNumber(0, 1440))
  .option('--only', 'run only the parts whose sizes are given')
  .parse()
  .opts();
const size = { ...(only ? {} : quick ? QUICK : LONG), ...given };

const seeded = (name, count) => Array.from({ length: count }, (_, index) => [name, seed + index]);
const total = (outcomes, key) => outcomes.reduce((sum, outcome) => sum + Number(outcome[key] ?? 0), 0);
const most = (outcomes, key) => Math.round(Math.max(...outcomes.map((outcome) => outcome[key] ?? 0)));
const byArm = (outcomes) => [...Map.groupBy(outcomes, ({ arm }) => arm)];

function report(summary, faults) {
  console.log(`${faults.length === 0 ? 'ok  ' : 'FAIL'} ${summary}`);
  for (const fault of faults.slice(0, 20)) console.log(`       ${fault}`);
  if (faults.length > 0) process.exitCode = 1;
}

async function part(jobs, summarise) {
  if (jobs.length === 0) return;
  const outcomes = await runJobs(jobs);
  report(summarise(outcomes), outcomes.map(({ fault }) => fault).filter(Boolean));
}

await part(
  seeded('mixedRace', size.races),
  (races) => `${races.length} races on mixed networks, in ${byArm(races).length} arms`,
);

await part(
  seeded('timedSession', size.sessions),
  (sessions) => `${sessions.length} timed sessions on mixed networks, with ${total(sessions, 'laps')} laps`,
);

await part(seeded('broadbandRace', size.broadband), (races) => {
  const shares = byArm(races).map(([arm, own]) => `${arm} ${total(own, 'smooth')} of ${own.length}`);
  return `races on broadband with no frozen frame: ${((100 * total(races, 'smooth')) / races.length).toFixed(1)}% (${shares.join(', ')})`;
});

await part(
  seeded('dreadfulRace', size.dreadful),
  (races) =>
    `${races.length} races on a dreadful network; ${total(races, 'finishers')} of ${4 * races.length} cars finished`,
);

if (size.lag) {
  let honestPlace;
  for (const lag of Object.keys(LAGS)) {
    const races = await runJobs(seeded('lagRace', size.lag).map((job) => [...job, lag]));
    const place = total(races, 'place') / races.length;
    const faults = races.map(({ fault }) => fault).filter(Boolean);
    honestPlace ??= place;
    if (honestPlace - place > 1) faults.push('it gains over a place');
    report(`${races.length} races from 16th, ${lag}: place ${place.toFixed(1)} on average`, faults);
  }
}

for (const [parser, { share }] of Object.entries(PARSERS)) {
  const count = Math.round(share * (size.mutations ?? 0));
  const batch = Math.round(share * MUTATIONS_PER_ROUND);
  const jobs = seeded('mutations', Math.ceil(count / batch)).map((job, index) => [
    ...job,
    parser,
    Math.min(batch, count - index * batch),
  ]);
  await part(
    jobs,
    (batches) =>
      `${count} mutated ${parser}: the slowest took ${most(batches, 'slowestMs')} ms, and buffers reached ${most(batches, 'bufferMb')} MB`,
  );
}

if (size.minutes) {
  const { rooms, joins, drops, reloads, races, memory, faults } = await churn(seed, size.minutes * 60_000);
  const quarters = (kind) => memory[kind].map((mb) => mb.toFixed(1)).join(', ');
  const done = `${rooms} rooms, ${joins} joins, ${drops} drops, ${reloads} reloads, ${races} races`;
  report(
    `${size.minutes} minutes on real sockets: ${done}; MB by quarter: resident ${quarters('residentMb')}; heap ${quarters('heapMb')}`,
    faults,
  );
}
