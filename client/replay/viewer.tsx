import { useMemo, useState } from 'preact/hooks';
import type { ReplayPlayer } from '../../shared/racing/replay/replay-player.ts';
import { kindOfSession } from '../../shared/racing/rules/setup.ts';
import { GONE } from '../../shared/racing/sim/state.ts';
import { TICK_MS } from '../../shared/racing/sim/time.ts';
import { RaceCanvas } from '../site/race-canvas.tsx';
import { Banner } from '../ui/hud/banner.tsx';
import { CarPicker, carBehind } from '../ui/hud/car-picker.tsx';
import { LapTimes, PlaceAndLap } from '../ui/hud/lap-board.tsx';
import { Minimap } from '../ui/hud/minimap.tsx';
import { Speedometer } from '../ui/hud/speedometer.tsx';
import { Standings } from '../ui/hud/standings.tsx';
import { loadPreferences, savePreferences } from '../ui/preferences.ts';
import { Classification, classifiedResults } from './classification.tsx';
import { ContactList } from './contact-list.tsx';
import { type Incident, incidentsOf, usualReason } from './incidents.ts';
import { useReplayKeys } from './keys.ts';
import { PenaltyDialog, type PenaltyDraft } from './penalty-dialog.tsx';
import { PlaybackControls } from './playback-controls.tsx';
import { Playhead } from './playhead.ts';
import { RaceProgress } from './progress.ts';
import { usePlayback } from './use-playback.ts';
import { useStewarding } from './use-stewarding.ts';

/** A contact is shown from this long before it, to see how it came about. */
const RUN_UP_MS = 2000;
/** It stays marked in the list for this long after. */
const MARKED_AFTER_MS = 1000;

const SKIP_MS = 5000;

/** One replay: the picture, its controls, the incidents, the results and the stewards' penalties. */
export function ReplayViewer({ player, raceId }: { player: ReplayPlayer; raceId: string | null }) {
  const { setup, results } = player.replay;
  const [{ units, muted }, setPreferences] = useState(() => loadPreferences());
  // A timed session's late drivers are in its results, and not in its setup.
  const entrants = useMemo(
    () => setup.entrants.map((entrant, slot) => results.find((result) => result.slot === slot) ?? entrant),
    [player],
  );
  const playhead = useMemo(() => new Playhead(player), [player]);
  const incidents = useMemo(() => incidentsOf(player.replay), [player]);
  const [chosen, setChosen] = useState((results.find(({ bot }) => !bot) ?? results[0]).slot);
  const progress = useMemo(() => new RaceProgress(player), [player]);
  const { view, frame, refresh, follow } = usePlayback(player, playhead, muted);
  const stewarding = useStewarding(raceId);
  const [draft, setDraft] = useState<PenaltyDraft | null>(null);

  const race = { setup, track: player.track, board: player.board };
  // The choice is kept while its car is off the track, since a seek may bring it back.
  const focus = frame.cars[chosen].flags & GONE ? carBehind({ race, frame, focus: chosen }, 1) : chosen;
  const shown = { race, frame, focus };
  follow(focus);

  const toggle = () => {
    playhead.toggle();
    refresh();
  };
  const skip = (byMs: number) => {
    playhead.seek(playhead.timeMs + byMs);
    refresh();
  };
  const step = (ticks: number) => {
    playhead.playing = false;
    skip(ticks * TICK_MS);
  };
  // As in most video players.
  useReplayKeys({
    Space: toggle,
    KeyK: toggle,
    KeyJ: () => skip(-SKIP_MS),
    KeyL: () => skip(SKIP_MS),
    Comma: () => step(-1),
    Period: () => step(1),
    ArrowLeft: () => setChosen(carBehind(shown, -1)),
    ArrowRight: () => setChosen(carBehind(shown, 1)),
  });

  const involves = ({ slot, other }: Incident) => slot === focus || other === focus;
  const current = incidents.find(
    (incident) => incident.timeMs > frame.raceTimeMs - MARKED_AFTER_MS && involves(incident),
  );
  const nearby = current && current.timeMs <= frame.raceTimeMs + RUN_UP_MS ? current : undefined;
  const watch = (incident: Incident) => {
    if (!involves(incident)) setChosen(incident.slot);
    playhead.playing = true;
    playhead.seek(incident.timeMs - RUN_UP_MS);
    refresh();
    // On a phone the list lies below the picture.
    document.querySelector('.screen')?.scrollIntoView({ block: 'nearest' });
  };
  /** With no incident, any driver may be named. */
  const openPenaltyDialog = (incident?: Incident) => {
    const classified = classifiedResults(results, stewarding.race);
    const slots = incident ? [incident.slot, incident.other] : [focus, ...results.map(({ slot }) => slot)];
    const names = [...new Set(slots)].flatMap((slot) => classified.find((result) => result.slot === slot)?.name ?? []);
    playhead.playing = false;
    stewarding.clearError();
    setDraft({ names, reason: incident ? usualReason(incident) : '', atMs: incident?.timeMs ?? null });
  };
  const toggleSound = () => {
    const preferences = { ...loadPreferences(), muted: !muted };
    savePreferences(preferences);
    setPreferences(preferences);
  };

  // The page is rendered at the HUD's rate, and the list changes far less often.
  const contacts = useMemo(
    () => (
      <ContactList
        {...{ incidents, entrants, focus, units }}
        current={nearby}
        onPick={watch}
        onPenalise={stewarding.race && stewarding.isSignedIn ? openPenaltyDialog : undefined}
      />
    ),
    [incidents, focus, units, nearby, stewarding.race, stewarding.isSignedIn],
  );
  return (
    <>
      {draft && <PenaltyDialog draft={draft} stewarding={stewarding} onClose={() => setDraft(null)} />}
      <div class="viewer">
        <section class="panel screen" aria-label="Race">
          <div class="picture">
            <RaceCanvas setup={setup} entrants={entrants} view={view} withoutGraphics="The race plays on the map." />
            <div class="overlay">
              <div class="field-order">
                <PlaceAndLap {...shown} />
                <Standings {...shown} progress={progress} onPick={setChosen} />
              </div>
              <LapTimes {...shown} />
              <Minimap {...shown} />
              <Banner {...shown} />
              <Speedometer car={frame.cars[focus]} units={units} />
              <CarPicker {...shown} onPick={setChosen} />
            </div>
          </div>
          <PlaybackControls {...{ playhead, incidents, muted }} onMute={toggleSound} onChange={refresh} />
        </section>
        {contacts}
        <Classification
          {...{ results, focus, stewarding }}
          kind={kindOfSession(setup)}
          onPenalise={() => openPenaltyDialog()}
        />
        <p class="keys hint">
          <kbd>Space</kbd> plays and pauses. <kbd>J</kbd> and <kbd>L</kbd> skip {SKIP_MS / 1000} s. <kbd>,</kbd> and{' '}
          <kbd>.</kbd> step one tick. <kbd>←</kbd> and <kbd>→</kbd> change cars. On the seek bar, a yellow mark is a
          contact between cars, a grey one is with a wall, and a purple one is a cut.
        </p>
      </div>
    </>
  );
}
