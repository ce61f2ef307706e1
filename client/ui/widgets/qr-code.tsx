import { useMemo } from 'preact/hooks';
import { encode } from 'uqr';
import './widgets.css';

/** Scanners need a light margin around the code. */
const QUIET_MODULES = 2;

export function QrCode({ text, label = 'QR code of the invite link' }: { text: string; label?: string }) {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(text, { border: QUIET_MODULES });
    return { size, path: data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('') };
  }, [text]);
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label}>
      <path d={path} />
    </svg>
  );
}
