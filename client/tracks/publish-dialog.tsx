import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { ServerInfo, TrackListing } from '../../shared/room/http-api.ts';
import { callAdmin, rememberedToken, rememberToken } from '../site/admin-token.ts';
import { ApiError, callApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { Dialog } from '../ui/widgets/dialog.tsx';
import { TrackList } from './track-list.tsx';

/** Publishes the draft, and removes published tracks. `source` is null while the draft can't be raced. */
export function PublishDialog({ source, onClose }: { source: TrackSource | null; onClose(): void }) {
  const [tracks, setTracks] = useState<readonly TrackListing[]>([]);
  const [token, setToken] = useState(rememberedToken);
  const [typedName, setTypedName] = useState<string | null>(null);
  const [isBusy, setBusy] = useState(false);
  const [outcome, setOutcome] = useState<{ done?: ComponentChildren; error?: Error }>({});
  const published = tracks.filter(({ revision }) => revision);
  // A track that is edited again is offered the name under which it was published.
  const name = typedName ?? published.find(({ title }) => title === source?.title)?.name ?? source?.name ?? '';
  const namesakeIn = (list: readonly TrackListing[]) =>
    list.find((track) => track.name === name.trim().normalize().toLowerCase());

  async function refresh(): Promise<readonly TrackListing[]> {
    const server = await callApi<ServerInfo>('server');
    setTracks(server.tracks);
    return server.tracks;
  }
  useEffect(() => void refresh().catch((error) => setOutcome({ error })), []);

  async function send<Answer>(method: string, track: string, body?: object): Promise<Answer> {
    if (!/^[!-~]+$/.test(token.trim())) throw new Error("Enter the server's admin token.");
    const answer = await callAdmin<Answer>(token.trim(), `tracks/${encodeURIComponent(track)}`, method, body).catch(
      (error) => {
        const isUnknown = error instanceof ApiError && error.status === 0;
        throw isUnknown
          ? new Error(`${error.message} It may still have made the change. Trying again is safe.`)
          : error;
      },
    );
    rememberToken(token.trim());
    return answer;
  }

  async function attempt(act: () => Promise<ComponentChildren>): Promise<void> {
    setBusy(true);
    setOutcome({});
    await act().then(
      (done) => setOutcome({ done }),
      (error) => setOutcome({ error }),
    );
    setBusy(false);
  }

  async function publish(track: TrackSource): Promise<ComponentChildren> {
    // Read again, as someone else may have taken the name since the list was read.
    const old = namesakeIn(await refresh());
    const question = `Replace ${old?.title}? Its results and replays stay. If the road differs, best laps start afresh.`;
    if (old?.revision && !confirm(question)) return null;
    const listing = await send<TrackListing>('PUT', name.trim(), track);
    setTracks((before) => [...before.filter((other) => other.name !== listing.name), listing]);
    return (
      <>
        <bdi>{listing.title}</bdi> is published.{' '}
        <a href={`./?trial=${encodeURIComponent(listing.name)}`}>Set a time on it</a>.
      </>
    );
  }

  async function remove(track: TrackListing): Promise<ComponentChildren> {
    if (!confirm(`Remove ${track.title}? Its results and replays stay, and races on it go on.`)) return null;
    await send('DELETE', track.name);
    setTracks((before) => before.filter((other) => other.name !== track.name));
    return `${track.title} is removed.`;
  }

  const namesake = namesakeIn(tracks);
  const isTaken = namesake !== undefined && !namesake.revision;
  const submit = (event: Event) => {
    event.preventDefault();
    if (source) void attempt(() => publish(source));
  };
  return (
    <Dialog title="Publish" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          <span class="caption">Admin token</span>
          <input
            type="password"
            autocomplete="current-password"
            required
            value={token}
            onInput={(event) => setToken(event.currentTarget.value)}
          />
        </label>
        {source ? (
          <label class="field">
            <span class="caption">Name in links and settings</span>
            <input
              required
              autocapitalize="off"
              spellcheck={false}
              value={name}
              onInput={(event) => setTypedName(event.currentTarget.value)}
            />
          </label>
        ) : (
          <p class="hint">There is no circuit that can be raced yet.</p>
        )}
        {isTaken && <p class="hint warn">A built-in track or a file on the server has that name. Choose another.</p>}
        <button type="submit" class="primary" disabled={!source || isTaken || isBusy}>
          {namesake?.revision ? 'Replace' : 'Publish'}
        </button>
      </form>
      <Problem error={outcome.error} />
      <p class="good" role="status">
        {outcome.done}
      </p>
      {published.length > 0 && <h3>Published</h3>}
      <TrackList
        tracks={published}
        action="Remove"
        disabled={isBusy}
        onAction={(track) => attempt(() => remove(track))}
      />
    </Dialog>
  );
}
