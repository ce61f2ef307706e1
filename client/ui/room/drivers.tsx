import { useRef, useState } from 'preact/hooks';
import { type LobbyMember, mayDrive } from '../../../shared/connection/lobby.ts';
import type { Session } from '../../../shared/connection/session.ts';
import { COLOURS } from '../../../shared/racing/rules/setup.ts';
import { newKey } from '../driver/keyring.ts';
import { formatCount } from '../format.ts';
import { useGame } from '../game.ts';
import { Swatch } from '../swatch.tsx';
import { Switch } from '../widgets/fields.tsx';
import { NameField } from '../widgets/name-field.tsx';
import './room.css';

function stateOf({ connected, spectating, ready }: LobbyMember, isRound: boolean): [text: string, tone: string] {
  if (!connected) return ['Away', 'bad'];
  if (spectating) return ['Watching', 'muted'];
  if (isRound) return ['Here', 'good'];
  return ready ? ['Ready', 'good'] : ['Not ready', 'muted'];
}

export function DriverList({ session: { lobby } }: { session: Session }) {
  const bots = lobby.bots - lobby.members.filter((member) => !member.spectating).length;
  return (
    <ul class="drivers">
      {lobby.members.map((member) => {
        const [state, tone] = stateOf(member, lobby.round !== undefined);
        return (
          <li key={member.id} aria-current={member === lobby.me}>
            <Swatch colour={member.colour} />
            <bdi>{member.name}</bdi>
            {member.id === lobby.ownerId && <span class="tag muted">Owner</span>}
            <span class="ping">{member.pingMs !== null && `${member.pingMs} ms`}</span>
            <span class={`state ${tone}`}>{state}</span>
          </li>
        );
      })}
      {bots > 0 && <li class="muted">+ {formatCount(bots, 'bot')}</li>}
    </ul>
  );
}

export function ProfileFields({ session }: { session: Session }) {
  const { prefer, joinFlow } = useGame();
  const { me, members } = session.lobby;
  // The room's updates would overwrite a name that is half typed.
  const [draft, setDraft] = useState<string | null>(null);
  /** One new key follows the name as it is typed. */
  const draftKey = useRef(newKey());
  const recolour = (colour: number) => {
    prefer({ colour });
    session.setProfile({ colour });
  };
  // Each keystroke is sent, since the grid may form before the field is left.
  const rename = (name: string) => {
    setDraft(name);
    if (!name.trim()) return;
    const entry = joinFlow.keyring.find(name) ?? { name, key: draftKey.current };
    joinFlow.keyring.keep(entry);
    prefer({ name });
    session.setProfile({ name, key: entry.key });
  };
  return (
    <>
      {!session.lobby.round && <NameField value={draft ?? me.name} onInput={rename} onBlur={() => setDraft(null)} />}
      {me.driverId && !session.lobby.round && (
        <p class="hint">This name is yours. Settings has your link for other devices.</p>
      )}
      <fieldset class="field">
        <legend class="caption">Your colour</legend>
        <div class="colours">
          {COLOURS.map(({ name, hex }, colour) => (
            <input
              key={name}
              type="radio"
              name="colour"
              aria-label={name}
              style={{ background: hex }}
              checked={colour === me.colour}
              disabled={colour !== me.colour && members.some((member) => member.colour === colour)}
              onChange={() => recolour(colour)}
            />
          ))}
        </div>
      </fieldset>
      {mayDrive(session.lobby) && (
        <Switch
          label="Just watch"
          value={me.spectating}
          onChange={(spectating) => session.setProfile({ spectating })}
        />
      )}
    </>
  );
}
