import { useRef, useState } from 'preact/hooks';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function CopyLink({ link, label }: { link: string; label: string }) {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  // `navigator.clipboard` is missing over plain HTTP, which is how a LAN plays. This way works on both.
  const copy = () => {
    field.current?.select();
    setCopied(document.execCommand('copy'));
  };
  return (
    <>
      <div class="joined">
        <input ref={field} readOnly value={link} aria-label={label} />
        <button type="button" aria-live="polite" onClick={copy} onBlur={() => setCopied(false)}>
          {copied ? 'Copied' : 'Copy'}
        </button>
      </div>
      {LOOPBACK.test(location.hostname) && (
        <p class="hint">
          This link works only on this computer. For one to share, open the game at its network address.
        </p>
      )}
    </>
  );
}
