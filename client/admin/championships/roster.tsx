import { useState } from 'preact/hooks';
import type { Championship, EnrolledDriver } from '../../../shared/room/championship/api.ts';
import { personalLink } from '../../../shared/room/drivers.ts';
import { CopyLink } from '../../ui/widgets/copy-link.tsx';
import type { Controls } from './controls.ts';
import { Form } from './form.tsx';

interface Props {
  championship: Championship;
  /** The drivers whose keys were issued when the championship was created. */
  enrolled: readonly EnrolledDriver[];
  controls: Controls;
}

export function Roster({ championship: { id, drivers }, enrolled, controls: { busy, send, attempt } }: Props) {
  const [issued, setIssued] = useState(enrolled);
  const [additions, setAdditions] = useState(0);
  const path = `championships/${id}/drivers`;
  const site = new URL('./', location.href).href;
  const enrol = async (name: unknown) => {
    const driver = await send<EnrolledDriver>(path, 'POST', { name });
    setIssued((before) => [driver, ...before]);
  };
  const remove = (driverId: string, name: string) =>
    confirm(`Take ${name} off the roster? They keep their points, and can only watch from now on.`) &&
    attempt(() => send(`${path}/${driverId}`, 'DELETE'));
  return (
    <section class="panel" aria-label="Roster">
      <h2>Roster</h2>
      <p class="hint">
        Send each driver their own link, privately. They open it once on each device, and can then drive in every round.
        A link is shown only when it is made. You can make another at any time, and the earlier ones go on working.
      </p>
      {drivers.map(({ driverId, name }) => {
        const key = issued.find((driver) => driver.driverId === driverId)?.key;
        return (
          <div class="roster-row" key={driverId}>
            <bdi>{name}</bdi>
            <div class="link">
              {key ? (
                <CopyLink link={personalLink(site, key)} label={`Personal link of ${name}`} />
              ) : (
                <button
                  type="button"
                  aria-label={`Make a link for ${name}`}
                  disabled={busy}
                  onClick={() => attempt(() => enrol(name))}
                >
                  Make a link
                </button>
              )}
            </div>
            <button
              type="button"
              class="icon"
              aria-label={`Remove ${name}`}
              disabled={busy}
              onClick={() => remove(driverId, name)}
            >
              ×
            </button>
          </div>
        );
      })}
      <div class="add-driver">
        <Form
          key={additions}
          submitLabel="Add"
          onSubmit={(form) => enrol(form.get('name')).then(() => setAdditions(additions + 1))}
        >
          <input name="name" required aria-label="New driver's name" placeholder="New driver's name" />
        </Form>
      </div>
    </section>
  );
}
