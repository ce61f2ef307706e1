import { useState } from 'preact/hooks';
import type { ServerInfo } from '../../shared/room/http-api.ts';
import { MEASURING_MS } from '../../shared/survey/lifecycle.ts';
import { useApi } from '../site/api.ts';
import { loadPreferences } from '../ui/preferences.ts';
import { NameField } from '../ui/widgets/name-field.tsx';
import type { SurveyConnection } from './connection.ts';

/** Asks for a name, and whether the others may learn this player's address. Nothing connects before the answer. */
export function JoinForm({ connection }: { connection: SurveyConnection }) {
  const [name, setName] = useState(() => connection.profile?.name ?? loadPreferences().name);
  const [password, setPassword] = useState('');
  const server = useApi<ServerInfo>('server').answer;
  const needsPassword = server?.needsPassword || connection.refusal?.reason === 'password-needed';
  const join = (sharesAddress: boolean) => void connection.join({ name, sharesAddress }, password || undefined);
  return (
    <section class="panel join" aria-label="Join">
      <h2>{connection.code === null ? 'Server or peer-to-peer, for your group?' : 'You are invited to a survey'}</h2>
      <p>
        Everyone opens one link, on the network that they play on. For {MEASURING_MS / 1000} seconds the browsers
        measure their paths to this server and to each other. Races are then simulated on those paths, to see which kind
        of netcode serves you all.
      </p>
      <NameField value={name} onInput={setName} />
      {needsPassword && (
        <label class="field">
          <span class="caption">Server password</span>
          <input
            type="password"
            autocomplete="current-password"
            value={password}
            onInput={(event) => setPassword(event.currentTarget.value)}
          />
        </label>
      )}
      <p>
        <b>May the others see your IP address?</b> A direct path can be measured only if they do. That goes for anyone
        with the link who joins and shares their own. If you keep it private, only your path to the server is measured.
      </p>
      <div class="actions">
        <button type="button" class="primary" disabled={connection.isJoining} onClick={() => join(true)}>
          Share it and join
        </button>
        <button type="button" disabled={connection.isJoining} onClick={() => join(false)}>
          Keep it private and join
        </button>
      </div>
    </section>
  );
}
