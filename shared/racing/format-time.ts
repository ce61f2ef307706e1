/** `1:02.345`, or a dash where there is no time. */
export function formatTime(timeMs: number | null, decimals: 1 | 2 | 3 = 3): string {
  if (timeMs === null) return '–';
  const perSecond = { 1: 10, 2: 100, 3: 1000 }[decimals];
  // Rounded before it is split, or 59.9996 s would read 0:60.000.
  const units = Math.round((Math.max(timeMs, 0) * perSecond) / 1000);
  const minutes = Math.floor(units / (60 * perSecond));
  const seconds = ((units % (60 * perSecond)) / perSecond).toFixed(decimals);
  return `${minutes}:${seconds.padStart(3 + decimals, '0')}`;
}
