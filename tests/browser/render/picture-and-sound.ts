// What a page takes on by showing a race, to be weighed.
export { RaceView } from '../../../client/render/race-view.ts';
export { RaceSound } from '../../../client/sound/race-sound.ts';
