import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type DoctorFacts, diagnose, leadsToServer } from '../../shared/connection/doctor.ts';
import { Refusal } from '../../shared/room/refusal.ts';
import { browserPlatform } from '../platform.ts';
import { callApi } from '../site/api.ts';
import { Frame } from '../site/frame.tsx';
import { findings, verdict } from './checks.ts';
import type { Evidence, Finding } from './finding.ts';
import './doctor.css';

const NO_EVIDENCE: Evidence = {
  page: null,
  webSocket: null,
  advertised: null,
  udp: null,
  publicLink: null,
  pageUrl: new URL('.', location.href).href.replace(/\/$/, ''),
  isFirefox: navigator.userAgent.includes('Firefox/'),
};

const MARKS: Record<Finding['state'], [sign: string, label: string]> = {
  waiting: ['…', 'Waiting'],
  pass: ['✓', 'Passed'],
  warn: ['!', 'Warning'],
  fail: ['✕', 'Failed'],
  skipped: ['–', 'Skipped'],
};

async function tryLink(url: string): Promise<Evidence['publicLink']> {
  if (location.protocol === 'https:' && url.startsWith('http:')) return 'untried';
  return leadsToServer(browserPlatform(), browserPlatform(new URL(`${url}/`))).then(
    (works) => (works ? 'works' : 'fails'),
    () => 'untried',
  );
}

function Doctor() {
  const [evidence, setEvidence] = useState(NO_EVIDENCE);
  async function examine() {
    setEvidence(NO_EVIDENCE);
    const page = await callApi<DoctorFacts>('doctor').catch((error: Error) => error);
    const add = (more: Partial<Evidence>) => setEvidence((soFar) => ({ ...soFar, ...more }));
    add({ page });
    if (page instanceof Error) return;
    const { webSocket } = await diagnose(browserPlatform(), add, page.udpPort);
    if (page.publicUrl !== null && !(webSocket instanceof Refusal)) add({ publicLink: await tryLink(page.publicUrl) });
  }
  useEffect(() => void examine(), []);

  const all = findings(evidence);
  const { state, found } = verdict(all);
  return (
    <Frame title="Connection check">
      <div class={`panel bar verdict ${state}`}>
        <h2 aria-live="polite">{found}</h2>
        <button type="button" disabled={state === 'waiting'} onClick={examine}>
          Check again
        </button>
      </div>
      <ol class="panel checks">
        {Object.entries(all).map(([name, finding]) => (
          <Check key={name} name={name} {...finding} />
        ))}
      </ol>
      <p class="muted">These checks ran from this browser. To see what a friend gets, send them this page's link.</p>
    </Frame>
  );
}

function Check({ name, state, found, fix }: Finding & { name: string }) {
  const [sign, label] = MARKS[state];
  return (
    <li class={state}>
      <span class="mark" role="img" aria-label={label}>
        {sign}
      </span>
      <h3>{name}</h3>
      <p>{found}</p>
      {fix && (
        <p class="fix">{fix.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</p>
      )}
    </li>
  );
}

render(<Doctor />, document.body);
