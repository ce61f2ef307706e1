import type { TrackListing } from '../../shared/room/http-api.ts';
import { formatLength } from '../ui/format.ts';

interface Props {
  tracks: readonly TrackListing[];
  /** The label of each track's button. */
  action: string;
  disabled?: boolean;
  onAction(track: TrackListing): void;
}

export function TrackList({ tracks, action, disabled, onAction }: Props) {
  return (
    <ul class="track-list">
      {tracks.map((track) => (
        <li key={track.name}>
          <div>
            <bdi>{track.title}</bdi>
            <p class="hint">
              {track.name} · {formatLength(track.lengthM)}
            </p>
          </div>
          <button
            type="button"
            aria-label={`${action} ${track.title}`}
            disabled={disabled}
            onClick={() => onAction(track)}
          >
            {action}
          </button>
        </li>
      ))}
    </ul>
  );
}
