import type { ComponentChildren } from 'preact';
import { listed } from '../../shared/lab/comparison/wording.ts';
import type { PathSummary, SurveyedPair, SurveyResult } from '../../shared/survey/messages.ts';

const rounded = (timeMs: number) => timeMs.toFixed(timeMs < 9.95 ? 1 : 0);
export const milliseconds = (timeMs: number) => `${rounded(timeMs)}\u00a0ms`;

const NO_PATH = { declined: 'Not tried: address private', failed: 'Could not connect directly' };
const LEFT_OUT = {
  left: 'left before the end',
  late: 'came too late to be measured',
  silent: 'sent no measurements',
};

function PathRow({
  isMine,
  path,
  children,
}: {
  isMine: boolean;
  path: SurveyedPair['direct'];
  children: ComponentChildren;
}) {
  return (
    <tr class={isMine ? 'mine' : ''}>
      <th scope="row">{children}</th>
      {typeof path === 'string' ? (
        <td colSpan={3} class={path === 'failed' ? 'bad' : 'muted'}>
          {NO_PATH[path]}
        </td>
      ) : (
        <PathCells {...path} />
      )}
    </tr>
  );
}

function PathCells({ sent, lost, rttMs }: PathSummary) {
  return (
    <>
      <td class="number">{milliseconds(rttMs.p50)}</td>
      <td class="number">
        {rounded(rttMs.p5)}–{rounded(rttMs.p95)}
      </td>
      <td class="number">
        {lost} <span class="muted sent">of {sent}</span>
      </td>
    </>
  );
}

/** Who has no direct path to whom, and why. */
export function directPathSentences({ players, pairs, hadIceServers }: SurveyResult): string[] {
  const failed = pairs.filter(({ direct }) => direct === 'failed');
  const declined = players.filter(({ sharesAddress }) => !sharesAddress).map(({ name }) => name);
  const sentences = players.flatMap(({ name }, index) => {
    const others = failed.flatMap(({ players: [a, b] }) => (a === index ? [players[b].name] : []));
    return others.length > 0 ? [`${name} could not connect directly to ${listed(others)}.`] : [];
  });
  if (failed.length > 0 && !hadIceServers)
    sentences.push('This server names no STUN server, which most direct paths across the internet need.');
  if (declined.length > 0) sentences.push(`No direct path was tried for ${listed(declined)}, who shared no address.`);
  return sentences.length > 0 ? sentences : ['Everyone connected directly to everyone else.'];
}

export const leftOutSentences = ({ leftOut }: SurveyResult): string[] =>
  leftOut.map(({ name, why }) => `${name} ${LEFT_OUT[why]}, and is left out.`);

/** Every path of the group, as it was measured. */
export function Paths({ result: { players, pairs }, myIndex }: { result: SurveyResult; myIndex: number | null }) {
  return (
    <section class="panel" aria-label="Paths">
      <h2>
        The paths <span class="tag good">Measured</span>
      </h2>
      <table>
        <thead>
          <tr>
            <th>Path</th>
            <th class="number">Round trip</th>
            <th class="number">Range, ms</th>
            <th class="number">Probes lost</th>
          </tr>
        </thead>
        <tbody>
          {players.map(({ name, transport, server }, index) => (
            <PathRow key={name} isMine={index === myIndex} path={server}>
              <bdi>{name}</bdi> to the server{transport === 'ws' && <span class="warn"> (WebSocket, no UDP)</span>}
            </PathRow>
          ))}
          {pairs.map(({ players: [a, b], direct }) => (
            <PathRow key={`${a} ${b}`} isMine={a === myIndex || b === myIndex} path={direct}>
              <bdi>{players[a].name}</bdi> to <bdi>{players[b].name}</bdi>
            </PathRow>
          ))}
        </tbody>
      </table>
      <p class="hint">
        The round trip is the median, and the range holds nine in ten. Probes run from page to page, so a busy device
        adds to both. Bandwidth is not measured.
      </p>
    </section>
  );
}
