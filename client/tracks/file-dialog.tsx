import { useRef, useState } from 'preact/hooks';
import { loopLengthM } from '../../shared/racing/track/centre-line.ts';
import type { ImportOptions } from '../../shared/racing/track/import/import-track.ts';
import type { Layout } from '../../shared/racing/track/import/layouts.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import { Problem } from '../site/frame.tsx';
import { formatLength } from '../ui/format.ts';
import { TrackMap } from '../ui/track-map.tsx';
import { Dialog } from '../ui/widgets/dialog.tsx';
import { Select, Switch } from '../ui/widgets/fields.tsx';
import { useJob } from './use-job.ts';

interface Props {
  file: File;
  onOpen(source: TrackSource): void;
  onClose(): void;
}

/** Shows what a file gives, and the choices about reading it. The draft is untouched until it is opened. */
export function FileDialog({ file, onOpen, onClose }: Props) {
  const [options, setOptions] = useState<ImportOptions>({});
  const change = (changed: ImportOptions) => setOptions({ ...options, ...changed });
  const { result, error, isCurrent } = useJob('readFile', [file, options]);
  // A layout that can't be raced gives no list, and the others must stay on offer.
  const layouts = useRef<readonly Layout[]>([]);
  if (result && (result.source || result.layouts.length > 0)) layouts.current = result.layouts;
  const layout = options.layout ?? result?.layout;
  const source = result?.source;

  function setScale({ currentTarget: box }: { currentTarget: HTMLInputElement }): void {
    if (box.valueAsNumber > 0) change({ scale: box.valueAsNumber });
    else box.value = String(options.scale ?? 1);
  }

  return (
    <Dialog title={file.name} onClose={onClose}>
      <Problem error={error} />
      {!isCurrent && !error && <div class="kerb busy" role="progressbar" aria-label="Reading the file" />}
      {result && !source && <Problem error={new Error(result.messages[0])} />}
      {source && (
        <figure class="file-preview">
          <TrackMap source={source} />
          <figcaption>
            <bdi>{source.title}</bdi>, {formatLength(loopLengthM(source.points))}
          </figcaption>
        </figure>
      )}
      {layouts.current.length > 1 && (
        <Select<number | undefined>
          label="Layout"
          options={[
            ...(layout === undefined ? [[undefined, 'Choose one'] as const] : []),
            ...layouts.current.map(
              ({ number, label, lengthM }) => [number, `${number}. ${formatLength(lengthM)}, ${label}`] as const,
            ),
          ]}
          value={layout}
          onChange={(chosen) => change({ layout: chosen })}
        />
      )}
      {/* It takes the focus, or the Scale box would, and bring up a phone's keyboard. */}
      <div class="file-options" tabIndex={-1} autofocus>
        <label class="scale">
          Scale
          <input type="number" min={0} step="any" defaultValue={1} onChange={setScale} />
        </label>
        <Switch label="Mirror" value={options.mirror ?? false} onChange={(mirror) => change({ mirror })} />
        <Switch label="Reverse" value={options.reverse ?? false} onChange={(reverse) => change({ reverse })} />
      </div>
      <button type="button" class="primary" disabled={!source || !isCurrent} onClick={() => source && onOpen(source)}>
        Open
      </button>
      {source && (
        <ul class="hint notes" aria-label="Notes">
          {result.messages.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}
