import { render } from 'preact';
import { useLayoutEffect, useMemo, useReducer } from 'preact/hooks';
import type { RefusalReason } from '../../shared/room/refusal.ts';
import type { SurveyResult } from '../../shared/survey/messages.ts';
import { planSurvey } from '../../shared/survey/scenario.ts';
import { Frame, Problem } from '../site/frame.tsx';
import { SurveyConnection } from './connection.ts';
import { Lobby, Measuring } from './group.tsx';
import { JoinForm } from './join-form.tsx';
import { directPathSentences, leftOutSentences, Paths } from './paths.tsx';
import { ScenarioFile, Verdict } from './verdict.tsx';
import './survey.css';

/** These replace the default messages that speak of races. */
const REFUSALS: Partial<Record<RefusalReason, string>> = {
  'unknown-code': 'No survey has that link. A survey closes two minutes after its last player leaves.',
  full: 'That survey is full. Try again when someone has left.',
  replaced: 'Another tab has taken this one’s place in the survey.',
  idle: 'The server is full and this survey was idle, so its place was given to someone else.',
};

const connection = new SurveyConnection();

function Survey() {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useLayoutEffect(() => {
    connection.onChange = () => redraw(undefined);
    connection.resume();
  }, []);

  const { view, session, refusal, isJoining } = connection;
  const isGone = refusal?.reason === 'unknown-code';
  return (
    <Frame title="Survey">
      <Problem error={refusal && new Error(REFUSALS[refusal.reason] ?? refusal.message)} />
      {isGone && (
        <p>
          <a href="survey">Start a new survey</a>
        </p>
      )}
      {view && isJoining && <Problem error={new Error('The connection to the server was lost. Joining again…')} />}
      {view?.result && <Result key={view.run} result={view.result} myIndex={view.myIndex} />}
      {!view || !session || isJoining ? (
        !isGone && !(view && isJoining) && <JoinForm connection={connection} />
      ) : view.phase === 'waiting' ? (
        <Lobby view={view} session={session} onLeave={() => connection.leave()} />
      ) : (
        <Measuring view={view} session={session} />
      )}
    </Frame>
  );
}

function Result({ result, myIndex }: { result: SurveyResult; myIndex: number | null }) {
  // The room sends the same result again whenever someone comes or goes.
  const plan = useMemo(() => planSurvey(result), [result.run]);
  const findings = [
    ...(plan ? directPathSentences(result) : ['A verdict needs two players or more, and fewer were measured.']),
    ...leftOutSentences(result),
    ...(myIndex === null ? ['You are not in this result. Measure again to be part of it.'] : []),
  ];
  return (
    <>
      <section class="panel findings" aria-label="Findings">
        {findings.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </section>
      {plan && <Verdict plan={plan} myIndex={myIndex} />}
      {result.players.length > 0 && <Paths result={result} myIndex={myIndex} />}
      {plan && <ScenarioFile plan={plan} />}
    </>
  );
}

render(<Survey />, document.body);
