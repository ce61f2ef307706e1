import { useEffect, useMemo, useReducer } from 'preact/hooks';
import type { ViewOptions } from '../../../shared/engine/endpoint.ts';
import { COLOURS } from '../../../shared/racing/rules/setup.ts';
import { Chart } from '../chart.tsx';
import { Swatch } from '../swatch.tsx';
import { Slider, Switch } from '../widgets/fields.tsx';
import type { LinkProps } from './link-status.tsx';
import { formatPing } from './link-words.ts';
import { NetHistory, type NetSample, SAMPLE_MS, SPAN_S } from './net-history.ts';
import './network-panel.css';

export type PanelProps = LinkProps & { onClose: () => void };

const LINE_COLOUR = '#45d4ff';

/** Graphs the race's link, and lets the player switch parts of the netcode on and off, or add lag and loss. */
export function NetworkPanel({ session, race, onClose }: PanelProps) {
  const [, refresh] = useReducer<number, void>((renders) => renders + 1, 0);
  const history = useMemo(() => new NetHistory(), [race]);
  useEffect(() => {
    race.taps.corrected = history.corrected;
    const timer = setInterval(() => {
      const nowMs = performance.now();
      history.sample(race.stats(nowMs), session.link.serverRttMs, nowMs);
    }, SAMPLE_MS);
    return () => {
      clearInterval(timer);
      race.taps.corrected = undefined;
    };
  }, [history]);
  const graphs = useMemo(() => <Graphs race={race} samples={history.samples} />, [history.samples]);

  const set = <Target extends object>(target: Target, change: Partial<Target>) => {
    Object.assign(target, change);
    refresh();
  };
  const toggle = (label: string, key: Exclude<keyof ViewOptions, 'inputDelayMs'>) => (
    <Switch label={label} value={race.view[key]} onChange={(on) => set(race.view, { [key]: on })} />
  );
  const { addedTrouble } = session;
  return (
    // A switch or slider that kept the focus after a click would keep the driving keys too.
    <aside class="panel network-panel" aria-label="Network" onPointerUp={() => setTimeout(dropFocus)}>
      <header>
        <h2>Network</h2>
        <button type="button" aria-label="Close the network panel" onClick={onClose}>
          ×
        </button>
      </header>
      <Paths session={session} race={race} />
      {graphs}
      <div>
        {session.lobby.mode === 'server' && toggle('Predict my car', 'prediction')}
        {toggle('Smooth corrections', 'smoothing')}
        {toggle('Interpolate opponents', 'interpolation')}
        <Slider
          label="Add lag"
          unit="ms"
          max={500}
          step={10}
          value={addedTrouble.lagMs}
          onChange={(lagMs) => set(addedTrouble, { lagMs })}
        />
        <Slider
          label="Add loss"
          unit="%"
          max={50}
          step={1}
          value={addedTrouble.lossPct}
          onChange={(lossPct) => set(addedTrouble, { lossPct })}
        />
      </div>
    </aside>
  );
}

function dropFocus(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function Paths({ session: { link }, race }: LinkProps) {
  const { peers } = race.stats(performance.now());
  return (
    <div>
      <table aria-label="Paths">
        <tbody>
          <tr>
            <th scope="row">Server</th>
            <td class={link.noUdp ? 'warn' : 'good'}>{link.noUdp ? 'WebSocket' : 'UDP'}</td>
            <td class="number">{formatPing(link.serverRttMs)}</td>
          </tr>
          {link.peers.map(({ address, path }) => {
            const entrant = race.board.entrants.at(address);
            return (
              <tr key={address}>
                <th scope="row">
                  {entrant && <Swatch colour={entrant.colour} />}
                  <bdi>{entrant?.name ?? 'Spectator'}</bdi>
                </th>
                <td class={path === 'direct' ? 'good' : 'warn'}>{path}</td>
                <td class="number">{formatPing(peers.find(({ player }) => player === address)?.rttMs ?? null)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {link.noUdp && <p class="hint">{link.noUdp.message}</p>}
    </div>
  );
}

function Graphs({ race, samples }: { race: LinkProps['race']; samples: readonly NetSample[] }) {
  const latest = samples.at(-1);
  const line = (label: string, read: (sample: NetSample) => number | null, colour = LINE_COLOUR) => {
    return { label, colour, values: samples.map(read) };
  };
  const peerLines = (latest?.stats.peers ?? []).flatMap(({ player: slot }) => {
    const entrant = race.board.entrants.at(slot);
    const read = ({ stats }: NetSample) => stats.peers.find((peer) => peer.player === slot)?.rttMs ?? null;
    return entrant ? [line(entrant.name, read, COLOURS[entrant.colour].hex)] : [];
  });
  const axes = { timesS: samples.map(({ timeS }) => timeS), spanS: SPAN_S, heightPx: 46 };
  const rtt = [line('Server', (sample) => sample.serverRttMs), ...peerLines];
  const corrections = [line('Corrections', (sample) => sample.correctionM)];
  const buffer = [line('Buffer', ({ stats }) => stats.bufferMs)];
  return (
    <div class="graphs">
      <Chart {...axes} title="Round trip" unit="ms" leastTop={50} series={rtt} />
      <Chart {...axes} title="Loss" unit="%" leastTop={10} series={[line('Loss', ({ stats }) => stats.lossPct)]} />
      {latest?.correctionM !== null && (
        <Chart {...axes} title="Corrections" unit="m" leastTop={0.2} decimals={2} series={corrections} />
      )}
      <Chart {...axes} title="Buffer depth" unit="ms" leastTop={100} series={buffer} />
    </div>
  );
}
