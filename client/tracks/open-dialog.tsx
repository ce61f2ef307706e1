import { useState } from 'preact/hooks';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import { callApi, useApi } from '../site/api.ts';
import { Problem } from '../site/frame.tsx';
import { Dialog } from '../ui/widgets/dialog.tsx';
import { TrackList } from './track-list.tsx';

interface Props {
  onFile(file: File): void;
  onOpen(source: TrackSource): void;
  onClose(): void;
}

export function OpenDialog({ onFile, onOpen, onClose }: Props) {
  const server = useApi<ServerInfo>('server');
  const [error, setError] = useState<Error | null>(null);
  const open = (name: string) => callApi<TrackSource>(`tracks/${encodeURIComponent(name)}`).then(onOpen, setError);
  return (
    <Dialog title="Open" onClose={onClose}>
      <label class="button primary file-button">
        Choose a file
        {/* It has no `accept`, with which a phone greys out the kinds of file that it does not know. */}
        <input type="file" onChange={({ currentTarget: { files } }) => files?.[0] && onFile(files[0])} />
      </label>
      <p class="hint">
        A GPS lap (GPX, KML or CSV), an OpenStreetMap export (GeoJSON), a CSV in metres, or a saved track.
      </p>
      <h3>On this server</h3>
      <Problem error={error ?? server.error} />
      <TrackList tracks={server.answer?.tracks ?? []} action="Edit" onAction={({ name }) => open(name)} />
    </Dialog>
  );
}
