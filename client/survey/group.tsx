import { useEffect, useState } from 'preact/hooks';
import { MAX_PEERS } from '../../shared/racing/rules/setup.ts';
import type { SurveyMember, SurveyView } from '../../shared/survey/messages.ts';
import type { SurveySession } from '../../shared/survey/session.ts';
import { CopyLink } from '../ui/widgets/copy-link.tsx';
import { QrCode } from '../ui/widgets/qr-code.tsx';
import { milliseconds } from './paths.tsx';

const PROGRESS_MS = 1000;

interface Props {
  view: SurveyView;
  session: SurveySession;
}

function Members({ view, noteOn }: { view: SurveyView; noteOn(member: SurveyMember): string }) {
  return (
    <ul class="members" aria-label="Players here">
      {view.members.map((member) => (
        <li key={member.address}>
          <span>
            <bdi>{member.name}</bdi>
            {member.address === view.me.address && <span class="tag">You</span>}
          </span>
          <span class="muted">{noteOn(member)}</span>
        </li>
      ))}
    </ul>
  );
}

/** Who is here, the link for the rest, and the button that starts a run. */
export function Lobby({ view, session, onLeave }: Props & { onLeave(): void }) {
  const link = new URL(`survey?code=${view.code}`, location.href).href;
  const isAlone = view.members.length < 2;
  return (
    <section class="panel group" aria-label="Group">
      <div class="stack">
        <h2>Send everyone this link</h2>
        <CopyLink link={link} label="Survey link" />
        <QrCode text={link} />
      </div>
      <div class="stack">
        <h2>
          Here now: {view.members.length} of at most {MAX_PEERS}
        </h2>
        <Members view={view} noteOn={({ sharesAddress }) => (sharesAddress ? 'shares address' : 'address private')} />
        <p class="hint">
          {isAlone ? 'A verdict needs two players or more.' : 'Anyone may start, once everyone is here.'}
        </p>
        <div class="actions">
          <button type="button" class={isAlone ? '' : 'primary'} onClick={() => session.start()}>
            {view.result ? 'Measure again' : 'Start measuring'}
          </button>
          <button type="button" onClick={onLeave}>
            Leave
          </button>
        </div>
      </div>
    </section>
  );
}

/** A run as it goes, with this page's own round trips so far. */
export function Measuring({ view, session }: Props) {
  const [progress, setProgress] = useState(() => session.progress);
  useEffect(() => {
    const timer = setInterval(() => setProgress(session.progress), PROGRESS_MS);
    return () => clearInterval(timer);
  }, [session]);

  const { server, peers = [] } = progress?.measurements ?? {};
  const noteOn = ({ address, sharesAddress }: SurveyMember) => {
    if (!progress) return '';
    if (address === view.me.address) return server ? `${milliseconds(server.rttMs.p50)} to the server` : 'probing…';
    if (!sharesAddress || !view.me.sharesAddress) return 'not tried: address private';
    const path = peers.find((peer) => peer.address === address)?.path;
    return path ? `${milliseconds(path.rttMs.p50)} from you` : 'no direct path yet';
  };
  const secondsLeft = Math.ceil((progress?.remainingMs ?? 0) / 1000);
  return (
    <section class="panel" aria-label="Measuring">
      <h2>{secondsLeft > 0 ? `Measuring: ${secondsLeft} s left` : 'Collecting everyone’s measurements'}</h2>
      <Members view={view} noteOn={noteOn} />
      <p class="hint">Keep this page in view: a browser slows down a hidden one, which then sends far fewer probes.</p>
    </section>
  );
}
