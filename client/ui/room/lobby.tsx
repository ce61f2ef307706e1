import { useRef, useState } from 'preact/hooks';
import { mayDrive } from '../../../shared/connection/lobby.ts';
import type { Session } from '../../../shared/connection/session.ts';
import type { TrackSource } from '../../../shared/racing/track/track.ts';
import { BindingsButton } from '../bindings-dialog.tsx';
import { ControlsGuide } from '../controls-guide.tsx';
import { formatCount, formatLength } from '../format.ts';
import { useGame } from '../game.ts';
import { Backdrop } from '../menu/backdrop.tsx';
import { useServerJson } from '../server-json.ts';
import { SESSION_NAMES } from '../session-words.ts';
import { SettingsButton } from '../settings.tsx';
import { TrackMap } from '../track-map.tsx';
import { Dialog } from '../widgets/dialog.tsx';
import { ScreenTitle } from '../widgets/screen-title.tsx';
import { ChatBox } from './chat.tsx';
import { DriverList, ProfileFields } from './drivers.tsx';
import { FormatFields, SessionList } from './format-fields.tsx';
import { Invite } from './invite.tsx';
import { RaceChoiceFields, RoomTags } from './race-choice.tsx';
import { OutcomeNotes, StopNote } from './results.tsx';
import { ResultsTable } from './results-table.tsx';
import { RoundNotes } from './round.tsx';
import { StartBar } from './start-bar.tsx';
import './room.css';

export function LobbyScreen({ session }: { session: Session }) {
  const { joinFlow, devices } = useGame();
  const [showsLastResult, setShowsLastResult] = useState(false);
  const { lobby, link } = session;
  const { outcome } = lobby;
  return (
    <div class="lobby">
      <Backdrop />
      <header>
        <div class="room-title">
          <ScreenTitle>
            {lobby.round
              ? `Round ${lobby.round.number}`
              : lobby.quick
                ? 'Quick race'
                : `${lobby.private ? 'Private' : 'Open'} room`}
          </ScreenTitle>
          <RoomTags {...lobby} />
        </div>
        <SettingsButton />
        <button type="button" onClick={() => joinFlow.leave()}>
          Leave
        </button>
      </header>
      <main>
        <NextRace session={session} />
        <section class="panel stack">
          <h2>
            Drivers{' '}
            <span class="muted">
              {lobby.members.length}/{lobby.seats}
            </span>
          </h2>
          <DriverList session={session} />
          {lobby.hasChat && <ChatBox session={session} />}
          <ProfileFields session={session} />
          {link.noUdp && link.noUdp.cause !== 'connecting' && <p class="hint warn">{link.noUdp.message}</p>}
        </section>
        <div class="stack">
          {lobby.round && <RoundNotes round={lobby.round} mayDrive={mayDrive(lobby)} />}
          <section class="panel stack">
            <h2>Invite</h2>
            <Invite code={lobby.code} />
          </section>
          <section class="panel stack">
            <h2>Controls</h2>
            <ControlsGuide device={devices.latest} rules={lobby.rules} />
            {devices.latest !== 'touch' && <BindingsButton />}
          </section>
        </div>
      </main>
      <StartBar session={session} readyLabel="Ready">
        {outcome && (
          <button type="button" onClick={() => setShowsLastResult(true)}>
            Last {SESSION_NAMES[outcome.kind].toLowerCase()}
          </button>
        )}
      </StartBar>
      {showsLastResult && outcome && (
        <Dialog title={outcome.trackTitle} onClose={() => setShowsLastResult(false)}>
          <StopNote outcome={outcome} />
          <ResultsTable results={outcome.results} ownSlot={null} ending={outcome} kind={outcome.kind} />
          <OutcomeNotes outcome={outcome} />
        </Dialog>
      )}
    </div>
  );
}

function NextRace({ session }: { session: Session }) {
  const { server } = useGame();
  const { lobby } = session;
  const next = lobby.sessions.at(lobby.session);
  const laps = lobby.fixedSessions ? next?.kind === 'race' && next.laps : lobby.laps;
  const track = server?.tracks.find(({ name }) => name === lobby.track);
  // The map is fetched again when its track is replaced, and stays when the track is removed.
  const revision = useRef('');
  if (track) revision.current = track.revision ?? '';
  const source = useServerJson<TrackSource>(
    `tracks/${encodeURIComponent(lobby.track)}${revision.current && `?${revision.current}`}`,
  ).body;
  return (
    <section class="panel next-race">
      <h2>
        {track?.title ?? lobby.track}{' '}
        <span class="muted">
          {[laps && formatCount(laps, 'lap'), track && formatLength(track.lengthM)].filter(Boolean).join(' of ')}
        </span>
      </h2>
      <div class="preview">{source && <TrackMap source={source} />}</div>
      <SessionList session={session} />
      {lobby.me.id === lobby.ownerId && !lobby.fixedSessions && (
        <>
          <RaceChoiceFields mode={lobby.mode} choice={lobby} onChange={(change) => session.configure(change)} />
          <FormatFields session={session} />
        </>
      )}
    </section>
  );
}
