import { useState } from 'preact/hooks';
import { MAX_TRACK_NAME_LENGTH } from '../../shared/racing/track/check.ts';
import type { TrackSource } from '../../shared/racing/track/track.ts';
import { writeTrackFile } from '../../shared/racing/track/track-file.ts';
import type { Devices } from '../input/devices.ts';
import { Frame, Problem } from '../site/frame.tsx';
import type { RaceSound } from '../sound/race-sound.ts';
import { type Draft, EMPTY_DRAFT, namingOf } from './draft.ts';
import { FileDialog } from './file-dialog.tsx';
import { StudioMap } from './map.tsx';
import { OpenDialog } from './open-dialog.tsx';
import { Profile } from './profile.tsx';
import { PublishDialog } from './publish-dialog.tsx';
import { Report } from './report.tsx';
import { RoadFields } from './road-fields.tsx';
import { closeSketch } from './sketch.ts';
import { TestDrive } from './test-drive.tsx';
import { useDraft } from './use-draft.ts';
import { useJob } from './use-job.ts';
import { useDroppedFile, useUndoKeys } from './use-page-events.ts';
import { useSelection } from './use-selection.ts';

/** What is open over the map. */
type Overlay =
  { kind: 'open' | 'publish' } | { kind: 'file'; file: File } | { kind: 'drive'; source: TrackSource; byBot: boolean };

const NOT_KEPT = new Error('This browser does not keep the draft. Save the file before you leave the page.');

export function Studio({ devices, sound }: { devices: Devices; sound: RaceSound }) {
  const editor = useDraft();
  const selector = useSelection(editor);
  const [overlay, setOverlay] = useState<Overlay | null>(null);
  const [fitKey, setFitKey] = useState(0);
  const { draft, shown } = editor;
  const hasLoop = shown.points.length > 0;

  const inspection = useJob('inspect', hasLoop ? [shown.points] : null);
  const { track = null, findings: checks = [] } = (hasLoop && inspection.result) || {};
  const isRaceable =
    inspection.isCurrent && shown.points === draft.points && checks.every(({ kind }) => kind !== 'fault');
  const bot = useJob('lapWithBot', track && isRaceable ? [track] : null);
  const lap = bot.isCurrent ? bot.result : undefined;
  const findings = lap && 'stuck' in lap ? [...checks, lap.stuck] : checks;
  const source = track && isRaceable ? { ...namingOf(shown.title), points: track.source.points } : null;

  const close = () => setOverlay(null);
  const showFile = (file: File) => setOverlay({ kind: 'file', file });
  function replaceDraft(next: Draft): void {
    editor.commit(next);
    selector.select(null);
    setFitKey(fitKey + 1);
    close();
  }
  const open = ({ title, points }: TrackSource) => replaceDraft({ title, points, sketch: [] });
  useDroppedFile(showFile);
  useUndoKeys(editor, overlay === null);

  const withSource = (label: string, act: (source: TrackSource) => void, look?: string) => (
    <button type="button" class={look} disabled={!source} onClick={() => source && act(source)}>
      {label}
    </button>
  );
  return (
    <>
      {/* Hidden and not removed during a drive, so that the map stays where it was. */}
      <div hidden={overlay?.kind === 'drive'}>
        <Frame title="Track studio">
          <Problem error={inspection.error ?? bot.error ?? (editor.isKept ? null : NOT_KEPT)} />
          <div class="commands">
            <input
              type="text"
              aria-label="Title"
              maxLength={MAX_TRACK_NAME_LENGTH}
              value={shown.title}
              onInput={(event) => editor.preview({ title: event.currentTarget.value })}
              onBlur={(event) => editor.commit({ title: event.currentTarget.value })}
              onChange={(event) => editor.commit({ title: event.currentTarget.value })}
            />
            <button type="button" onClick={() => replaceDraft(EMPTY_DRAFT)}>
              New
            </button>
            <button type="button" onClick={() => setOverlay({ kind: 'open' })}>
              Open
            </button>
            {withSource('Save file', download)}
            <button type="button" onClick={() => setOverlay({ kind: 'publish' })}>
              Publish
            </button>
          </div>
          <div class="studio">
            <div class="views">
              <StudioMap editor={editor} selector={selector} track={track} findings={findings} fitKey={fitKey} />
              {hasLoop && <Profile {...selector.shown} />}
            </div>
            {hasLoop ? (
              <div class="side">
                <div class="actions">
                  {withSource('Test drive', (source) => setOverlay({ kind: 'drive', source, byBot: false }), 'primary')}
                  {withSource('Watch the bot', (source) => setOverlay({ kind: 'drive', source, byBot: true }))}
                </div>
                <RoadFields editor={editor} selector={selector} />
                <Report
                  track={track}
                  findings={findings}
                  isCurrent={inspection.isCurrent && !inspection.error}
                  botLapS={lap && 'lapS' in lap ? lap.lapS : null}
                  onSelect={selector.select}
                />
              </div>
            ) : (
              <section class="panel">
                <h3>Draw a circuit</h3>
                <p>
                  Draw the lap in one stroke, or tap its corners one by one. It closes when you come back to the ring.
                </p>
                <button
                  type="button"
                  disabled={draft.sketch.length < 3}
                  onClick={() => editor.commit({ points: closeSketch(draft.sketch), sketch: [] })}
                >
                  Close the loop
                </button>
                <p class="hint">Open takes a GPS lap, an OpenStreetMap export, or one of this server's tracks.</p>
              </section>
            )}
          </div>
        </Frame>
      </div>
      {overlay?.kind === 'open' && <OpenDialog onFile={showFile} onOpen={open} onClose={close} />}
      {overlay?.kind === 'file' && <FileDialog key={overlay} file={overlay.file} onOpen={open} onClose={close} />}
      {overlay?.kind === 'publish' && <PublishDialog source={source} onClose={close} />}
      {overlay?.kind === 'drive' && <TestDrive {...overlay} devices={devices} sound={sound} onClose={close} />}
    </>
  );
}

function download(source: TrackSource): void {
  const href = `data:application/json;charset=utf-8,${encodeURIComponent(writeTrackFile(source))}`;
  Object.assign(document.createElement('a'), { href, download: `${source.name}.json` }).click();
}
