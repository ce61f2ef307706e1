import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readFile } from '../../../client/tracks/read-file.ts';
import { BUILT_IN_TRACKS } from '../../../shared/racing/track/circuits.ts';
import { writeTrackFile } from '../../../shared/racing/track/track-file.ts';

const INPUTS = fileURLToPath(new URL('../../shared/racing/track/import/inputs', import.meta.url));
const sample = (name) => new File([readFileSync(join(INPUTS, name))], name);

test("no message names a flag or a command, and a model's refusal names the Scale that opens it", async () => {
  const readings = await Promise.all(readdirSync(INPUTS).map((name) => readFile(sample(name), {})));
  const messages = readings.flatMap((reading) => reading.messages).join('\n');
  expect(messages).toMatch(/switch on Mirror/);
  expect(messages).toMatch(/set a Scale, such as 10\./);
  expect(messages).not.toMatch(/--|chicane track/);
  expect((await readFile(sample('model-scale.csv'), { scale: 10 })).source.points.length).toBeGreaterThan(3);
});

test('a saved track opens exactly, even from UTF-16', async () => {
  const source = { ...BUILT_IN_TRACKS[0], title: 'Zoë' };
  const bytes = Buffer.from(`\uFEFF${writeTrackFile(source)}`, 'utf16le');
  expect((await readFile(new File([bytes], 'sprint.json'), {})).source).toEqual(source);
});
