import { useMemo, useRef, useState } from 'preact/hooks';
import { encode } from 'uqr';
import './room.css';

/** Scanners need a light margin around the code. */
const QUIET_MODULES = 2;

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function QrCode({ text }: { text: string }) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { border: QUIET_MODULES });
    return { size, path: data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('') };
  }, [text]);
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="QR code of the invite link">
      <path d={path} />
    </svg>
  );
}

export function Invite({ code }: { code: string }) {
  const link = new URL(`./?room=${encodeURIComponent(code)}`, location.href).href;
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  // `navigator.clipboard` is missing over plain HTTP, which is how a LAN plays. This way works on both.
  const copy = () => {
    field.current?.select();
    setCopied(document.execCommand('copy'));
  };
  return (
    <div class="invite">
      <QrCode text={link} />
      <p>
        <span class="caption">Room code</span> <b class="room-code">{code}</b>
      </p>
      <div class="joined">
        <input ref={field} readOnly value={link} aria-label="Invite link" />
        <button type="button" aria-live="polite" onClick={copy} onBlur={() => setCopied(false)}>
          {copied ? 'Copied' : 'Copy'}
        </button>
      </div>
      {LOOPBACK.test(location.hostname) && (
        <p class="hint">
          This link works only on this computer. For one to share, open the game at its network address.
        </p>
      )}
    </div>
  );
}
