import { isWrongWay, liveOrder } from '../../../shared/racing/rules/places.ts';
import { TICK_MS } from '../../../shared/racing/sim/time.ts';
import { formatPenalty, formatPlace } from '../format.ts';
import { RETIREMENT_WORDS } from '../reasons.ts';
import type { HudProps } from './shown-race.ts';
import { isFinishProvisional, runningLapMs } from './timing.ts';
import './banner.css';

const COUNTED_SECONDS = 3;
const GO_SHOWN_MS = 900;
const FINAL_LAP_SHOWN_MS = 2000;
const RULING_SHOWN_MS = 2500;

type Headline = [text: string, tone: string, detail?: string];

/** What track limits have just cost the followed car. */
function ruling({ race: { board, setup }, frame, focus }: HudProps): Headline | null {
  const sinceTick = setup.startTick + (frame.raceTimeMs - RULING_SHOWN_MS) / TICK_MS;
  for (let id = board.log.length - 1; board.log[id]?.tick > sinceTick; id--) {
    const event = board.log[id];
    if (!('slot' in event) || event.slot !== focus) continue;
    if (event.type === 'run') break;
    if (event.type === 'cut') {
      return [
        `${formatPenalty(event.penaltyMs)} penalty`,
        'alarm',
        `The cut gained about ${(event.gainedMs / 1000).toFixed(1)} s`,
      ];
    }
    if (event.type === 'off') {
      return [
        'Track limits',
        setup.timed ? 'alarm' : 'caution',
        setup.timed ? 'This lap will not count' : 'This lap sets no record',
      ];
    }
  }
  return null;
}

function timedHeadline({ race: { board }, frame, focus }: HudProps, seconds: number): Headline | null {
  const { status } = board.scores[focus];
  const afterFlagMs = frame.raceTimeMs - 1000 * seconds;
  if (status !== 'racing') return afterFlagMs >= 0 ? ['Time is up', 'flag'] : ['In the pits', ''];
  return afterFlagMs >= 0 && afterFlagMs < FINAL_LAP_SHOWN_MS ? ['Final lap', ''] : null;
}

/** The one thing that the driver of the followed car must know now, if there is one. */
function headline(shown: HudProps): Headline {
  const { race, frame, focus } = shown;
  const { board, setup, track } = race;
  const { status, lapsMs, penaltyMs } = board.scores[focus];
  if (frame.raceTimeMs < 0) {
    const seconds = Math.ceil(-frame.raceTimeMs / 1000);
    return seconds > COUNTED_SECONDS ? ['Get ready', ''] : [String(seconds), 'count'];
  }
  const ofSession = setup.timed && timedHeadline(shown, setup.timed.seconds);
  if (ofSession) return ofSession;
  if (status === 'finished') {
    const detail = penaltyMs > 0 ? `With a ${penaltyMs / 1000} s penalty` : undefined;
    if (isFinishProvisional(board, focus, frame.raceTimeMs)) return ['Finished', 'flag', detail];
    const position = liveOrder(board, track, frame.cars).indexOf(focus) + 1;
    return [position === 1 ? 'Winner' : `Finished ${formatPlace(position)}`, 'flag', detail];
  }
  if (status !== 'racing') return [RETIREMENT_WORDS[status], ''];
  if (frame.raceTimeMs < GO_SHOWN_MS) return ['Go!', 'count go'];
  if (isWrongWay(track, frame.cars[focus])) return ['Wrong way', 'alarm'];
  if (frame.cars[focus].stunned) return ['Hit!', 'alarm'];
  const lapAgeMs = runningLapMs(board.scores[focus], frame.raceTimeMs) ?? 0;
  const onFinalLap = lapsMs.length > 0 && lapsMs.length === setup.laps - 1;
  return ruling(shown) ?? [onFinalLap && lapAgeMs < FINAL_LAP_SHOWN_MS ? 'Final lap' : '', ''];
}

/** The countdown, warnings and the flag. It is always in the page, so a screen reader speaks each change. */
export function Banner(props: HudProps) {
  const [text, tone, detail] = headline(props);
  return (
    <div class="banner" role="status">
      {text && (
        <p key={text} class={tone}>
          {text}
          {detail && <small>{detail}</small>}
        </p>
      )}
    </div>
  );
}
