import { useState } from 'preact/hooks';
import { BindingsButton } from './bindings-dialog.tsx';
import { DriverButton } from './driver/driver-dialog.tsx';
import { SPEED_UNITS } from './format.ts';
import { useGame } from './game.ts';
import { type Preferences, QUALITIES } from './preferences.ts';
import { Dialog } from './widgets/dialog.tsx';
import { Choice, Switch } from './widgets/fields.tsx';
import { IconButton } from './widgets/icon.tsx';

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const { preferences, prefer } = useGame();
  return (
    <Dialog title="Settings" onClose={onClose}>
      <Choice
        label="Speed"
        options={SPEED_UNITS.map((unit) => [unit, unit] as const)}
        value={preferences.units}
        onChange={(units) => prefer({ units })}
      />
      <Choice
        label="Graphics"
        options={QUALITIES.map((quality) => [quality, quality] as const)}
        value={preferences.quality}
        onChange={(quality) => prefer({ quality })}
      />
      <Choice<Preferences['racingLine']>
        label="Racing line"
        options={[
          ['first-lap', 'First lap'],
          ['on', 'Always'],
          ['off', 'Never'],
        ]}
        value={preferences.racingLine}
        onChange={(racingLine) => prefer({ racingLine, hasLapped: false })}
      />
      <div>
        <Switch label="Sound" value={!preferences.muted} onChange={(on) => prefer({ muted: !on })} />
        <Switch label="Name tags" value={preferences.nameTags} onChange={(nameTags) => prefer({ nameTags })} />
      </div>
      <div class="actions">
        <BindingsButton />
        <DriverButton />
      </div>
    </Dialog>
  );
}

export function SettingsButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon="settings" label="Settings" onClick={() => setOpen(true)} />
      {open && <SettingsDialog onClose={() => setOpen(false)} />}
    </>
  );
}

export function MuteButton() {
  const { preferences, prefer } = useGame();
  const { muted } = preferences;
  return (
    <IconButton
      icon={muted ? 'muted' : 'sound'}
      label={muted ? 'Unmute' : 'Mute'}
      onClick={() => prefer({ muted: !muted })}
    />
  );
}
