// What the lobby shows when the room is a championship's round.
import type { RoundView } from '../../../shared/room/championship/round-control.ts';
import { championshipLink } from '../round-words.ts';

/** It opens in a tab of its own, so that the player keeps their seat. */
export function StandingsLink({ round }: { round: RoundView }) {
  return (
    <a class="button" href={championshipLink(round.championshipId)} target="_blank" rel="noopener">
      Standings
    </a>
  );
}

export function RoundNotes({ round, mayDrive }: { round: RoundView; mayDrive: boolean }) {
  return (
    <section class="panel stack">
      <h2>
        <bdi>{round.championshipName}</bdi>
      </h2>
      <p class={mayDrive ? 'good' : 'warn'}>
        {mayDrive
          ? 'You are on the roster. Sessions start without your pressing anything.'
          : 'You can watch. To drive, leave, open your personal link on this device and come back; or ask the host to let you in.'}
      </p>
    </section>
  );
}
