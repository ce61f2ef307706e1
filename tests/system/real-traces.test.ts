import { join } from 'node:path';
import { outsideData } from '../support/outside-data.ts';
import { CHICANE, succeed } from '../support/processes.ts';

const { dir, describeWithData } = outsideData('traces');
const COMPARE = [...CHICANE, ...'compare --arms server,p2p-predicted --players 4 --seeds 1 --json'.split(' ')];

describeWithData('an LTE link recorded while driving', () => {
  test('is raced on in both modes, and its outages show in the tails', async () => {
    const traces = ['up', 'down'].flatMap((way) => [`--trace-${way}`, join(dir, `ATT-LTE-driving-2016.${way}`)]);
    const steady = JSON.parse(await succeed(COMPARE)).arms;
    const driving = JSON.parse(await succeed([...COMPARE, ...traces])).arms;
    expect(driving.map(({ arm }) => arm)).toEqual(['server', 'p2p-predicted']);
    for (const [index, row] of driving.entries()) {
      expect(row.meanSpeedMps).toBeGreaterThan(30);
      expect(row.inputToOwnScreenMs.p50).toBeLessThan(25);
      expect(row.opponentErrorM.p99).toBeGreaterThan(2 * steady[index].opponentErrorM.p99);
    }
  });
});
