import { personalLink } from '../../../shared/room/drivers.ts';
import { CopyLink } from '../widgets/copy-link.tsx';
import { QrCode } from '../widgets/qr-code.tsx';
import './personal-link.css';

export function PersonalLink({ name, linkKey }: { name: string; linkKey: string }) {
  const link = personalLink(new URL('./', location.href).href, linkKey);
  return (
    <div class="personal-link">
      <QrCode text={link} label="QR code of the personal link" />
      <p>
        Open or scan this on any device to race there as{' '}
        <b>
          <bdi>{name}</bdi>
        </b>
        . Keep it private, since it does the same for anyone.
      </p>
      <CopyLink link={link} label="Personal link" />
    </div>
  );
}
