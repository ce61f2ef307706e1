import { COLOURS } from '../../shared/racing/rules/setup.ts';
import './swatch.css';

/** A flash of a car's paint, to stand before its driver's name. */
export function Swatch({ colour }: { colour: number }) {
  return <span class="swatch" style={{ background: COLOURS[colour].hex }} />;
}
