import { render } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { ReplayError } from '../../shared/racing/replay/reader.ts';
import { kindOfSession } from '../../shared/racing/rules/setup.ts';
import { PHYSICS_VERSION } from '../../shared/racing/sim/version.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { formatCount } from '../ui/format.ts';
import { describeLength } from '../ui/session-words.ts';
import { type OpenReplay, openFile, openStored } from './open.ts';
import { ReplayViewer } from './viewer.tsx';
import './replay.css';
import './screen.css';

const linkedId = new URLSearchParams(location.search).get('id');

function ReplayPage() {
  const [open, setOpen] = useState<OpenReplay | null>(null);
  const [error, setError] = useState<Error | null>(null);
  const [loading, setLoading] = useState(Boolean(linkedId));
  const attempts = useRef(0);

  /** A replay that can't be opened leaves the one that is playing alone. Of two at once, the later is shown. */
  const show = async (opening: Promise<OpenReplay>, label: string): Promise<boolean> => {
    const attempt = ++attempts.current;
    const outcome = await opening.catch((cause) => {
      const why = cause instanceof ReplayError ? cause.message : `The replay is damaged: ${cause}`;
      return new Error(label + why, { cause });
    });
    if (attempt !== attempts.current) return false;
    const failed = outcome instanceof Error;
    setLoading(false);
    setError(failed ? outcome : null);
    if (!failed) setOpen(outcome);
    return !failed;
  };
  const showFile = async (file: File | undefined) => {
    // The address would otherwise name another race than the one on show.
    if (file && (await show(openFile(file), `${file.name}: `))) history.replaceState(null, '', location.pathname);
  };

  useEffect(() => {
    if (linkedId) show(openStored(linkedId, location.href), '');
    window.addEventListener('dragover', (event) => event.preventDefault());
    window.addEventListener('drop', (event) => {
      event.preventDefault();
      showFile(event.dataTransfer?.files[0]);
    });
  }, []);

  return (
    <Frame title="Replay">
      <Problem error={error} />
      {open && <Heading open={open} onFile={showFile} />}
      {open && <ReplayViewer key={open} player={open.player} raceId={open.raceId} />}
      {!open && loading && <p class="muted">Loading…</p>}
      {!open && !loading && (
        <section class="panel welcome">
          <h2>Watch a race again</h2>
          <p class="muted">Pick a race from the results, or drop a saved replay here. A file stays on your device.</p>
          <div class="actions">
            <a class="button primary" href="results">
              Go to the results
            </a>
            <FilePicker onFile={showFile} />
          </div>
        </section>
      )}
    </Frame>
  );
}

function Heading({ open: { player, file }, onFile }: { open: OpenReplay; onFile(file: File | undefined): void }) {
  const { setup, results, physicsVersion } = player.replay;
  const address = useMemo(() => URL.createObjectURL(file), [file]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  return (
    <div class="bar replay-heading">
      <div>
        <h2>
          <bdi>{setup.track.title}</bdi>
          {setup.rules === 'arcade' && <span class="tag fastest">Arcade</span>}
        </h2>
        <p class="hint">
          {describeLength({ kind: kindOfSession(setup), laps: setup.laps })} · {formatCount(results.length, 'car')}
          {physicsVersion !== PHYSICS_VERSION &&
            ` · Raced under other physics (version ${physicsVersion}): it plays, but can’t be verified here`}
        </p>
      </div>
      <div class="actions">
        <a class="button" href={address} download={file.name}>
          Download
        </a>
        <FilePicker onFile={onFile} />
      </div>
    </div>
  );
}

function FilePicker({ onFile }: { onFile(file: File | undefined): void }) {
  const pick = (field: HTMLInputElement) => {
    onFile(field.files?.[0]);
    // Or picking the same file again would be no change.
    field.value = '';
  };
  return (
    <label class="button file-picker">
      Open a file
      <input type="file" class="unseen" onChange={(event) => pick(event.currentTarget)} />
    </label>
  );
}

render(<ReplayPage />, document.body);
