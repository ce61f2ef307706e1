import type { Championship, ChampionshipRound } from '../../../shared/room/championship/api.ts';
import type { AdminRoom } from '../../../shared/room/http-api.ts';
import { describeRound, isOver } from '../../ui/round-words.ts';
import { describeSession, SESSION_NAMES } from '../../ui/session-words.ts';
import { CopyLink } from '../../ui/widgets/copy-link.tsx';
import type { Controls } from './controls.ts';

interface Props {
  championship: Championship;
  round: ChampionshipRound;
  /** Undefined if this server no longer has the track. */
  trackTitle: string | undefined;
  /** Undefined while nobody is in the round's room. */
  room: AdminRoom | undefined;
  controls: Controls;
  onEdit(): void;
}

/** One round as its host runs it. */
export function RoundPanel({ championship, round, trackTitle, room, controls, onEdit }: Props) {
  const { code, sessions, sessionsRun, held } = round;
  const number = championship.rounds.indexOf(round) + 1;
  const next = sessions.at(sessionsRun);
  const isOn = next !== undefined && (room?.phase === 'countdown' || room?.phase === 'racing');
  const nextName = next && SESSION_NAMES[next.kind].toLowerCase();
  const players = room?.players ?? [];
  const missing = championship.drivers.filter(({ driverId }) => !players.some((at) => at.driverId === driverId));
  const watchers = players.filter((player) => !championship.drivers.some((at) => at.driverId === player.driverId));
  const present = championship.drivers.length - missing.length;

  const action = (label: string, path: string, { question = '', method = 'POST', body = {}, tone = '' } = {}) => (
    <button
      type="button"
      class={tone}
      disabled={controls.busy}
      onClick={() => (!question || confirm(question)) && controls.attempt(() => controls.send(path, method, body))}
    >
      {label}
    </button>
  );
  const startQuestion =
    present === 0
      ? 'No driver is here. Start as soon as they come?'
      : missing.length > 0 && `Start without ${missing.map(({ name }) => name).join(', ')}?`;

  return (
    <section class="panel round" aria-label={`Round ${number}`}>
      <h2>
        <span class="muted">Round {number}</span> <bdi>{trackTitle ?? round.track}</bdi>
      </h2>
      <p class={isOn ? 'good' : held && next ? 'warn' : 'muted'} role="status">
        {isOn
          ? `${SESSION_NAMES[next.kind]} is on${held ? ', and the round is on hold after it' : ''}`
          : describeRound(round)}
        {!isOn && !held && sessionsRun > 0 && round.dueAt && '. The next starts by itself once drivers are here'}
      </p>
      {next && !trackTitle && <p class="bad">This server has no such track now, so nobody can join this round.</p>}
      {next && <p class="caption">Link to post, for drivers and watchers</p>}
      {next && <CopyLink link={new URL(`./?room=${code}`, location.href).href} label={`Link to round ${number}`} />}
      {sessions.map((session, index) => (
        <div class="session" key={index}>
          <div class="bar">
            <p class={isOn && index === sessionsRun ? 'good' : ''}>{describeSession(session)}</p>
            <div class="session-actions">
              {session.raceId && <a href={`results?id=${session.raceId}`}>Result</a>}
              {session.raceId && <a href={`replay?id=${session.raceId}`}>Replay and penalties</a>}
              {index < sessionsRun &&
                action('Run again', `rooms/${code}/restart`, {
                  question:
                    'Go back to this session? Its result, and any after it in this round, will no longer count.',
                  body: { session: index },
                })}
            </div>
          </div>
        </div>
      ))}
      {next && (
        <p>
          {present} of {championship.drivers.length} drivers here.
          {present > 0 && missing.length > 0 && (
            <span class="muted"> Missing: {missing.map(({ name }) => name).join(', ')}.</span>
          )}
        </p>
      )}
      {next &&
        watchers.map(({ id, name }) => (
          <div class="bar" key={id}>
            <p>
              <bdi>{name}</bdi> <span class="muted">is watching</span>
            </p>
            {action('Let in', `players/${id}/admit`, {
              question: `Put ${name} on the roster, so that they can drive?`,
            })}
          </div>
        ))}
      {isOn && next.kind === 'race' && (
        <p class="hint">A driver who came after the grid formed can race only if you restart.</p>
      )}
      <div class="round-actions">
        {next &&
          !isOn &&
          action(`Start ${nextName}`, `rooms/${code}/start`, { question: startQuestion || '', tone: 'primary' })}
        {!isOver(round) && (held ? action('Resume', `rooms/${code}/resume`) : action('Hold', `rooms/${code}/hold`))}
        {isOn &&
          action(`Restart ${nextName}`, `rooms/${code}/restart`, {
            question: 'Stop this session, and run it again from the start?',
            body: { session: sessionsRun },
          })}
        {isOn &&
          action(`End ${nextName}`, `rooms/${code}/end-race`, { question: 'End it now? It counts as it stands.' })}
        {!isOn && sessionsRun === 0 && (
          <button type="button" onClick={onEdit}>
            Edit
          </button>
        )}
        {!isOn &&
          action('Remove round', `rounds/${code}`, {
            question: `Remove round ${number}? Its link stops working, and its points no longer count.`,
            method: 'DELETE',
            tone: 'bad',
          })}
      </div>
    </section>
  );
}
