import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { DISTANCE_NOTE, estimatedRttMs, findCity } from '../../shared/lab/inputs/places.ts';
import { outsideData } from '../support/outside-data.ts';

const { dir, describeWithData } = outsideData('latency');

describeWithData('round trips measured between cloud regions', () => {
  test('are estimated within 10% at the median, and as closely as the report says', () => {
    const errorsPct = parse(readFileSync(join(dir, 'regions.csv')), { columns: true })
      .map(({ from, to, rttMs }) => 100 * Math.abs(estimatedRttMs(findCity(from).at, findCity(to).at) / rttMs - 1))
      .sort((a, b) => a - b);
    const [median, ninetieth] = [0.5, 0.9].map((share) => errorsPct[Math.ceil(share * errorsPct.length) - 1]);
    expect(median).toBeLessThanOrEqual(10);
    expect(DISTANCE_NOTE).toContain(
      `${Math.round(median)}% out at the median and ${Math.round(ninetieth)}% at the 90th`,
    );
  });
});
