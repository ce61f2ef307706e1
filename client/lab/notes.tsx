import { HOLD_BACK_MS } from './hindsight.ts';
import { STEADY_MS } from './orders.ts';
import { type LabSettings, PLAYERS, toCommand } from './settings.ts';

/** How to read the page. */
export function Notes({ settings }: { settings: LabSettings }) {
  return (
    <section class="notes muted" aria-label="Notes">
      <div>
        <h2>The same race</h2>
        <p>
          Both panes have the same track, the same {PLAYERS} drivers and the same bad moments on every link. Each driver
          steers by what their own screen shows, so the two races slowly part. Arrows or WASD drive, Space is nitro,
          Shift is DRS, and P pauses.
        </p>
      </div>
      <div>
        <h2>The outlines</h2>
        <p>
          An outline is where a rival truly is at the moment for which your car is drawn. A predicted car runs ahead of
          the server, so the pictures wait {HOLD_BACK_MS} ms for the truth while the bot drives. While you drive nothing
          waits, and an outline shows the newest error that is known.
        </p>
      </div>
      <div>
        <h2>The figures</h2>
        <p>
          Those under the pictures cover the last {STEADY_MS / 1000} s: medians, and for the rivals’ error the 95th
          percentile. For whole races and every metric, run the command below.
        </p>
      </div>
      <code>{toCommand(settings)}</code>
    </section>
  );
}
