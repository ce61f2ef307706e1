import { useMemo } from 'preact/hooks';
import { encode } from 'uqr';
import { CopyLink } from '../widgets/copy-link.tsx';
import './room.css';

/** Scanners need a light margin around the code. */
const QUIET_MODULES = 2;

export function QrCode({ text }: { text: string }) {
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
  return (
    <div class="invite">
      <QrCode text={link} />
      <p>
        <span class="caption">Room code</span> <b class="room-code">{code}</b>
      </p>
      <CopyLink link={link} label="Invite link" />
    </div>
  );
}
