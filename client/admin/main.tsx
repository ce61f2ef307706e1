import { render } from 'preact';
import { useState } from 'preact/hooks';
import { rememberedToken, rememberToken } from '../site/admin-token.ts';
import { Frame } from '../site/frame.tsx';
import { SignIn } from '../site/sign-in.tsx';
import { AdminDashboard } from './dashboard.tsx';
import './admin.css';

function Admin() {
  const [token, setToken] = useState(rememberedToken);
  const [refusal, setRefusal] = useState<Error | null>(null);
  function change(next: string, why: Error | null = null) {
    rememberToken(next);
    setToken(next);
    setRefusal(why);
  }
  return (
    <Frame title="Admin">
      {token ? (
        <AdminDashboard token={token} onSignOut={(why) => change('', why)} />
      ) : (
        <div class="panel sign-in">
          <SignIn refusal={refusal} onToken={change} />
        </div>
      )}
    </Frame>
  );
}

render(<Admin />, document.body);
