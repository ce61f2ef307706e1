import { useState } from 'preact/hooks';
import type { Session } from '../../../shared/connection/session.ts';
import type { RaceClient } from '../../../shared/racing/race-client.ts';
import { playersAreOut } from '../../../shared/racing/rules/deadline.ts';
import { ControlsGuide } from '../controls-guide.tsx';
import { useGame } from '../game.ts';
import { SettingsDialog } from '../settings.tsx';
import { Dialog } from '../widgets/dialog.tsx';

interface Props {
  session: Session;
  race: RaceClient;
  driving: boolean;
  onNetwork: () => void;
  /** Only while the player may go out in a timed session. */
  onEnter?: () => void;
  /** Only in a time trial. */
  onTrialMenu?: () => void;
  onClose: () => void;
}

function toggleFullscreen(): void {
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  change.catch((error) => console.warn('The browser refused to change to or from full screen.', error));
}

export function RaceMenu({
  session,
  race: { setup, board, slot },
  driving,
  onNetwork,
  onEnter,
  onTrialMenu,
  onClose,
}: Props) {
  const { joinFlow, devices } = useGame();
  const [settingsOpen, setSettingsOpen] = useState(false);
  const { noUdp } = session.link;
  const othersRace = board.scores.some(({ status }, other) => status === 'racing' && other !== slot);
  const what = setup.timed ? 'session' : 'race';
  const stopLabel = setup.timed ? 'Go to the pits' : othersRace ? 'Give up and watch' : 'Give up';
  const item = (label: string, action: () => void) => (
    <button
      type="button"
      onClick={() => {
        onClose();
        action();
      }}
    >
      {label}
    </button>
  );
  return (
    <Dialog title={`The ${what} goes on`} onClose={onClose}>
      <button type="button" class="primary" onClick={onClose}>
        Back to the {what}
      </button>
      <div class="actions">
        <button type="button" onClick={() => setSettingsOpen(true)}>
          Settings
        </button>
        {item('Network', onNetwork)}
        {document.fullscreenEnabled && item('Full screen', toggleFullscreen)}
      </div>
      <div class="actions">
        {onEnter && item('Drive', onEnter)}
        {onTrialMenu && item('Ghost, track and link', onTrialMenu)}
        {driving && !onTrialMenu && item(stopLabel, () => session.surrender())}
        {!onTrialMenu &&
          playersAreOut(setup, board.scores) &&
          item('Skip to the results', () => session.skipToResults())}
        {item(onTrialMenu ? 'Leave the time trial' : 'Leave the room', () => joinFlow.leave())}
      </div>
      {driving && <ControlsGuide device={devices.latest} rules={setup.rules} />}
      {noUdp && <p class="hint warn">{noUdp.message}</p>}
      {settingsOpen && <SettingsDialog onClose={() => setSettingsOpen(false)} />}
    </Dialog>
  );
}
