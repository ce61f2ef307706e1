import { useEffect, useState } from 'preact/hooks';

/** A driver goes on tapping the touch controls just after the finish. Taps after `atMost` are taken as intended. */
const SETTLE_MS = { afterLastTouch: 1200, atMost: 4000 };

/** False from when the caller appears until the screen has been left alone for a moment. */
export function useSettled(): boolean {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    if (settled) return;
    const settleIn = (delayMs: number) => setTimeout(setSettled, delayMs, true);
    const limit = settleIn(SETTLE_MS.atMost);
    let quiet = settleIn(SETTLE_MS.afterLastTouch);
    const restart = ({ pointerType }: PointerEvent) => {
      if (pointerType !== 'touch') return;
      clearTimeout(quiet);
      quiet = settleIn(SETTLE_MS.afterLastTouch);
    };
    window.addEventListener('pointerdown', restart);
    return () => {
      window.removeEventListener('pointerdown', restart);
      for (const timer of [limit, quiet]) clearTimeout(timer);
    };
  }, [settled]);
  return settled;
}
