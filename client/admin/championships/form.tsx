import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Problem } from '../../site/frame.tsx';

interface Props {
  submitLabel: string;
  /** If it rejects, the form shows why and keeps what was typed. */
  onSubmit(values: FormData): Promise<unknown>;
  children: ComponentChildren;
}

export function Form({ submitLabel, onSubmit, children }: Props) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<Error | null>(null);
  return (
    <form
      onSubmit={async (event) => {
        event.preventDefault();
        setBusy(true);
        setError(null);
        await onSubmit(new FormData(event.currentTarget)).catch(setError);
        setBusy(false);
      }}
    >
      {children}
      <Problem error={error} />
      <button type="submit" class="primary" disabled={busy}>
        {submitLabel}
      </button>
    </form>
  );
}
