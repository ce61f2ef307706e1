// What `chicane track check` and `chicane track import` print.
import { buildTrack } from '../../shared/racing/track/build.ts';
import type { ImportedTrack } from '../../shared/racing/track/import/import-track.ts';
import { climbM } from '../../shared/racing/track/relief.ts';

export const toHundredth = (value: number): number => Number(value.toFixed(2));

export function trackReport({ source, notes, otherLayouts }: ImportedTrack) {
  const track = buildTrack(source);
  const widthsM = track.leftM.map((leftM, node) => leftM + track.rightM[node]);
  return {
    name: source.name,
    title: source.title,
    lengthM: toHundredth(track.lengthM),
    minWidthM: toHundredth(Math.min(...widthsM)),
    maxWidthM: toHundredth(Math.max(...widthsM)),
    climbM: toHundredth(climbM(source.points)),
    notes,
    otherLayouts,
  };
}

export function reportLines(report: ReturnType<typeof trackReport> & { botLapS?: number }): string[] {
  return [
    `  length   ${report.lengthM.toFixed(0)} m`,
    `  width    ${report.minWidthM.toFixed(1)} to ${report.maxWidthM.toFixed(1)} m`,
    `  climb    ${report.climbM.toFixed(0)} m`,
    ...(report.botLapS === undefined ? [] : [`  bot lap  ${report.botLapS.toFixed(2)} s`]),
    ...report.notes.map((note) => `  note     ${note}`),
  ];
}
