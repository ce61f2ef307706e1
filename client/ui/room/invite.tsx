import { CopyLink } from '../widgets/copy-link.tsx';
import { QrCode } from '../widgets/qr-code.tsx';
import './room.css';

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
