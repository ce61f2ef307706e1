// What a page imports to show a race. render.test.ts measures its bundled size.
export { RaceView } from '../../../client/render/race-view.ts';
export { RaceSound } from '../../../client/sound/race-sound.ts';
