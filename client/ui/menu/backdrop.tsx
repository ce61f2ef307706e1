import './menu.css';

// A chicane at dusk, in perspective. The camera stands at the origin and looks along z.
const [WIDTH, HEIGHT, HORIZON] = [1600, 900, 400];
const FOCAL_LENGTH = 760;
const EYE_M = 7;
const [NEAR_M, FAR_M, STRIPE_M] = [9, 520, 2.5];
const HALF_ROAD_M = 6;
const KERB_M = 1.3;

/** How far to the right the centre line lies: a flick to the right, then back to the left and away. */
function centreM(zM: number): number {
  return 2 + 11 * Math.tanh((zM - 26) / 11) - 17 * Math.tanh((zM - 62) / 20) - 9 + zM * 0.42;
}

function point(zM: number, offsetM: number): string {
  const x = WIDTH / 2 + ((centreM(zM) + offsetM) * FOCAL_LENGTH) / zM;
  return `${x.toFixed(1)} ${(HORIZON + (EYE_M * FOCAL_LENGTH) / zM).toFixed(1)}`;
}

/** The ground between two offsets from the centre line and two distances, as a path. */
function ribbon(leftM: number, rightM: number, fromM = NEAR_M, toM = FAR_M): string {
  const depthsM = [toM];
  for (let zM = fromM; zM < toM; zM *= 1.02) depthsM.splice(-1, 0, zM);
  const edge = (offsetM: number) => depthsM.map((zM) => point(zM, offsetM));
  return `M${[...edge(leftM), ...edge(rightM).reverse()].join('L')}Z`;
}

function kerbs(fromM?: number, toM?: number): string {
  return [-1, 1].map((side) => ribbon(side * HALF_ROAD_M, side * (HALF_ROAD_M + KERB_M), fromM, toM)).join('');
}

function hills(heightPx: number, phase: number): string {
  const ridge = Array.from({ length: 81 }, (_, index) => {
    const rise = 0.6 + 0.25 * Math.sin(index * 0.13 + phase) + 0.15 * Math.sin(index * 0.37 + phase * 3);
    return `${(index * WIDTH) / 80} ${(HORIZON + 10 - heightPx * rise).toFixed(1)}`;
  });
  return `M0 ${HORIZON + 11}L${ridge.join('L')}V${HORIZON + 11}Z`;
}

const stripes = Array.from({ length: 40 }, (_, index) => NEAR_M + 2 * index * STRIPE_M);

const PICTURE = (
  <svg class="backdrop" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="xMidYMid slice" aria-hidden="true">
    <linearGradient id="dusk" x2="0" y2="1">
      <stop stop-color="#0b0d12" />
      <stop offset="0.5" stop-color="#2a1838" />
      <stop offset="0.82" stop-color="#a52c3c" />
      <stop offset="1" stop-color="#ff9a3d" />
    </linearGradient>
    <linearGradient id="tarmac" x2="0" y2="1">
      <stop stop-color="#b8564a" />
      <stop offset="0.22" stop-color="#3a2c3c" />
      <stop offset="1" stop-color="#1a1d27" />
    </linearGradient>
    <rect width={WIDTH} height={HORIZON + 10} fill="url(#dusk)" />
    <circle cx="1090" cy={HORIZON - 60} r="64" fill="#ffc46b" />
    <path d={hills(95, 1)} fill="#4a1f3a" />
    <path d={hills(48, 4)} fill="#22162a" />
    <rect y={HORIZON + 10} width={WIDTH} height={HEIGHT} fill="#0e1117" />
    <path d={ribbon(-HALF_ROAD_M, HALF_ROAD_M)} fill="url(#tarmac)" />
    <path d={kerbs()} fill="#cfc6cc" />
    <path d={stripes.map((zM) => kerbs(zM, zM + STRIPE_M)).join('')} fill="#d11c2c" />
  </svg>
);

export function Backdrop() {
  return PICTURE;
}
