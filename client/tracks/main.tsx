import { render } from 'preact';
import { Devices } from '../input/devices.ts';
import { RaceSound } from '../sound/race-sound.ts';
import { Studio } from './studio.tsx';
import './studio.css';
import './map.css';

const sound = new RaceSound();
sound.resumeOnGestures(window);

render(<Studio devices={new Devices()} sound={sound} />, document.body);
