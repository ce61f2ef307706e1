import './ui/theme.css';
import { render } from 'preact';
import { Devices } from './input/devices.ts';
import { browserPlatform } from './platform.ts';
import { RaceSound } from './sound/race-sound.ts';
import { App } from './ui/app.tsx';
import { JoinFlow } from './ui/join-flow.ts';

const devices = new Devices();
const sound = new RaceSound();
sound.resumeOnGestures(window);
const joinFlow = new JoinFlow(browserPlatform(), devices.controls.driver);

render(<App devices={devices} sound={sound} joinFlow={joinFlow} />, document.getElementById('game') ?? document.body);
