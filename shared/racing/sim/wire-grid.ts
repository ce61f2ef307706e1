import { WireGrid } from '../../protocol/wire-grid.ts';
import { CAR_FIELDS, type SimState } from './state.ts';

const GRID = new WireGrid(CAR_FIELDS);

export const roundToGrid = (state: SimState): void => GRID.round(state);
export const toWire = (state: SimState, out: Int32Array): void => GRID.toWire(state, out);
export const fromWire = (wire: Int32Array, out: SimState): void => GRID.fromWire(wire, out);
