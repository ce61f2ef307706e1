import { useEffect, useRef } from 'preact/hooks';
import type { Rules } from '../../../shared/racing/rules/setup.ts';
import type { ControlTimeline } from '../../input/controls.ts';
import { listenToTouch } from '../../input/touch.ts';
import './touch-pad.css';

/** Steering under the left thumb and pedals under the right. Nitro and DRS hold the throttle too. */
export function TouchPad({ controls, rules }: { controls: ControlTimeline; rules: Rules }) {
  const surface = useRef<HTMLDivElement>(null);
  useEffect(() => (surface.current ? listenToTouch(surface.current, controls) : undefined), [controls]);
  return (
    <div ref={surface} class="touch-pad" aria-hidden="true">
      <div data-touch="steer">
        <span>‹</span>
        <i />
        <span>›</span>
      </div>
      <div class="pedals">
        <div data-touch="drs throttle">DRS</div>
        <div data-touch="nitro throttle">Nitro</div>
        <div data-touch="brake">Brake</div>
        <div data-touch="throttle">Gas</div>
      </div>
      {rules === 'arcade' && <div data-touch="fire throttle">Fire</div>}
    </div>
  );
}
