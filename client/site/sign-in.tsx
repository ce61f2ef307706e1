import { Problem } from './frame.tsx';

/** Asks for the admin token. */
export function SignIn({ refusal, onToken }: { refusal: Error | null; onToken(token: string): void }) {
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        onToken(String(new FormData(event.currentTarget).get('token')).trim());
      }}
    >
      <label class="field">
        <span class="caption">Admin token</span>
        <input name="token" type="password" autocomplete="current-password" pattern="[ -~]+" required />
      </label>
      <button type="submit" class="primary">
        Sign in
      </button>
      <Problem error={refusal} />
      <p class="muted">
        It is the server's <code>CHICANE_ADMIN_TOKEN</code>.
      </p>
    </form>
  );
}
