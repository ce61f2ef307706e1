import { HOLD_BACK_MS } from './frame-history.ts';
import { STEADY_MS } from './messages.ts';
import { type LabSettings, PLAYERS, toCommand } from './settings.ts';

/** How to read the page. */
export function Notes({ settings }: { settings: LabSettings }) {
  return (
    <section class="notes muted" aria-label="Notes">
      {settings.arms.includes('hosted') && (
        <div>
          <h2>Hosted</h2>
          <p>
            {settings.host === 'you'
              ? 'You host, and the others are guests.'
              : 'The rival on pole hosts, and you are a guest.'}{' '}
            The server runs on the host’s machine, so guests reach it by the peer round trip, and the server round trip
            plays no part. The host’s inputs cross no network, so none is lost, and the host’s screen runs barely ahead
            of the true race, so it has little to guess about rivals. In return the host uploads every guest’s
            snapshots. Change who hosts to feel both sides.
          </p>
        </div>
      )}
      {settings.arms.includes('rollback') && (
        <div>
          <h2>Rollback</h2>
          <p>
            Nobody hosts. Each player sends only inputs, to every other, by the peer round trip. Every machine runs the
            whole race, guesses the inputs that are still on their way, and rolls back when a guess was wrong. No input
            is dropped, so no control is lost, but one player’s long outage stops every screen. An input delay leaves
            less to guess.
          </p>
        </div>
      )}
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
          the server, so the frames wait {HOLD_BACK_MS} ms for the truth while the bot drives. While you drive nothing
          waits, and an outline shows the newest error that is known.
        </p>
      </div>
      <div>
        <h2>The figures</h2>
        <p>
          Those under each race cover the last {STEADY_MS / 1000} s: medians, and for the rivals’ error the 95th
          percentile. Control is lost in a tick where your true car ran on something other than your input. A jump is a
          frame in which your car moved where its speed did not take it.
        </p>
      </div>
      <div>
        <h2>Your own group</h2>
        <p>
          The <a href="survey">survey</a> measures your players’ real paths, and gives a verdict for them. For whole
          races on this page’s network, and every metric, run the command below.
        </p>
      </div>
      <code>{toCommand(settings)}</code>
    </section>
  );
}
