import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import './widgets.css';

interface Props {
  title: string;
  /** Called for Escape, a gamepad's B and the close button. */
  onClose: () => void;
  /** Interrupts a screen reader, for news that the player did not ask for. */
  urgent?: boolean;
  children: ComponentChildren;
}

/** A modal that is open while it is rendered. The browser traps the focus, and gives it back afterwards. */
export function Dialog({ title, onClose, urgent, children }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  const cancel = (event: Event) => {
    event.preventDefault();
    onClose();
  };
  return (
    <dialog
      ref={element}
      role={urgent ? 'alertdialog' : undefined}
      aria-labelledby={`${id}-title`}
      aria-describedby={urgent ? `${id}-body` : undefined}
      onCancel={cancel}
    >
      <h2 id={`${id}-title`}>{title}</h2>
      <div id={`${id}-body`} class="stack">
        {children}
      </div>
      <button type="button" class="close" aria-label="Close" onClick={onClose}>
        ×
      </button>
    </dialog>
  );
}
