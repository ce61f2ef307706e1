import { render } from 'preact';
import { useState } from 'preact/hooks';
import { Frame, Problem } from '../site/frame.tsx';
import { StoredRecord } from '../ui/storage.ts';
import { AdminDashboard } from './dashboard.tsx';
import './admin.css';

/** Kept for this tab alone, and never put in an address, where logs and the history would keep it. */
const remembered = new StoredRecord(() => sessionStorage, 'chicane.admin', 1);

function Admin() {
  const [token, setToken] = useState(String(remembered.read().token ?? ''));
  const [refusal, setRefusal] = useState<Error | null>(null);
  function change(next: string, why: Error | null = null) {
    remembered.write(next ? { token: next } : null);
    setToken(next);
    setRefusal(why);
  }
  return (
    <Frame title="Admin">
      {token ? (
        <AdminDashboard token={token} onSignOut={(why) => change('', why)} />
      ) : (
        <form
          class="panel sign-in"
          onSubmit={(event) => {
            event.preventDefault();
            change(String(new FormData(event.currentTarget).get('token')).trim());
          }}
        >
          <label class="caption" for="token">
            Admin token
          </label>
          <input id="token" name="token" type="password" autocomplete="current-password" pattern="[ -~]+" required />
          <button type="submit" class="primary">
            Sign in
          </button>
          <Problem error={refusal} />
          <p class="muted">
            It is the server's <code>CHICANE_ADMIN_TOKEN</code>.
          </p>
        </form>
      )}
    </Frame>
  );
}

render(<Admin />, document.body);
