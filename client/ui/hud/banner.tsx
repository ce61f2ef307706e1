import { isWrongWay, liveOrder } from '../../../shared/racing/rules/places.ts';
import { formatPlace } from '../format.ts';
import { RETIREMENT_WORDS } from '../reasons.ts';
import type { HudProps } from './shown-race.ts';
import { lapStartMs } from './timing.ts';
import './banner.css';

const COUNTED_SECONDS = 3;
const GO_SHOWN_MS = 900;
const FINAL_LAP_SHOWN_MS = 2000;

/** The one thing that the driver of the followed car must know now, if there is one. */
function headline({ race: { board, setup, track }, frame, focus }: HudProps): [text: string, tone: string] {
  const { status, lapsMs, splitsMs } = board.scores[focus];
  if (frame.raceTimeMs < 0) {
    const seconds = Math.ceil(-frame.raceTimeMs / 1000);
    return seconds > COUNTED_SECONDS ? ['Get ready', ''] : [String(seconds), 'count'];
  }
  if (status === 'finished') {
    const position = liveOrder(board, track, frame.cars).indexOf(focus) + 1;
    return [position === 1 ? 'Winner' : `Finished ${formatPlace(position)}`, 'flag'];
  }
  if (status !== 'racing') return [RETIREMENT_WORDS[status], ''];
  if (frame.raceTimeMs < GO_SHOWN_MS) return ['Go!', 'count go'];
  if (isWrongWay(track, frame.cars[focus])) return ['Wrong way', 'alarm'];
  if (frame.cars[focus].stunned) return ['Hit!', 'alarm'];
  const lapAgeMs = frame.raceTimeMs - lapStartMs(splitsMs, lapsMs.length);
  const onFinalLap = lapsMs.length > 0 && lapsMs.length === setup.laps - 1;
  return [onFinalLap && lapAgeMs < FINAL_LAP_SHOWN_MS ? 'Final lap' : '', ''];
}

/** The countdown, warnings and the flag. It is always in the page, so a screen reader speaks each change. */
export function Banner(props: HudProps) {
  const [text, tone] = headline(props);
  return (
    <div class="banner" role="status">
      {text && (
        <p key={text} class={tone}>
          {text}
        </p>
      )}
    </div>
  );
}
