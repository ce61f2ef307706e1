import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** A screen's heading. It takes the focus, so a screen reader announces the screen and Tab starts from its top. */
export function ScreenTitle({ children, look }: { children: ComponentChildren; look?: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <h1 ref={heading} class={look} tabIndex={-1}>
      {children}
    </h1>
  );
}
