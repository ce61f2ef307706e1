// A time trial in the address bar: `?trial=TRACK&ghost=NAME`.

/** Null if the address names no trial. A trial with no track is on the server's first. */
export function trialInAddress(): { to: 'trial'; track?: string } | null {
  const track = new URLSearchParams(location.search).get('trial');
  return track === null ? null : { to: 'trial', track: track || undefined };
}

export function ghostInAddress(): string | null {
  return new URLSearchParams(location.search).get('ghost') || null;
}

export function showGhostInAddress(name: string | null): void {
  const url = new URL(location.href);
  if (name === null) url.searchParams.delete('ghost');
  else url.searchParams.set('ghost', name);
  history.replaceState(null, '', url);
}

/** Opens a trial against this name's best lap. */
export function trialLink(track: string, name: string): string {
  return new URL(`./?${new URLSearchParams({ trial: track, ghost: name })}`, location.href).href;
}
