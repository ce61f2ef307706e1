import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Session } from '../../../shared/connection/session.ts';
import { MAX_CHAT_LENGTH } from '../../../shared/room/chat.ts';
import { Swatch } from '../swatch.tsx';
import './chat.css';

/** The log follows new lines unless the reader has scrolled further up than this. */
const FOLLOW_WITHIN_PX = 24;

export function ChatBox({ session }: { session: Session }) {
  const { chat, unsaid, link } = session;
  const [draft, setDraft] = useState('');
  const log = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (follows.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [chat]);
  useLayoutEffect(() => setDraft((typed) => typed || (unsaid ?? '')), [unsaid]);

  const send = (event: Event) => {
    event.preventDefault();
    if (link.reconnecting || !draft.trim()) return;
    session.say(draft);
    setDraft('');
    follows.current = true;
  };
  return (
    <div class="chat">
      <div
        ref={log}
        role="log"
        aria-label="Chat"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < FOLLOW_WITHIN_PX;
        }}
      >
        {chat.map(({ number, name, colour, text }) => (
          <p key={number}>
            <Swatch colour={colour} />
            <bdi class="speaker">{name}</bdi> <bdi>{text}</bdi>
          </p>
        ))}
      </div>
      {unsaid !== null && (
        <p class="hint warn" role="alert">
          That came too fast, and was not sent. Wait a moment.
        </p>
      )}
      <form class="joined" onSubmit={send}>
        <input
          aria-label="Message"
          placeholder="Write to the room"
          autocomplete="off"
          enterkeyhint="send"
          maxLength={MAX_CHAT_LENGTH}
          value={draft}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <button type="submit" disabled={link.reconnecting}>
          Send
        </button>
      </form>
    </div>
  );
}
