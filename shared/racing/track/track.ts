/**
 * A point of the centre line and the width of the road to each side of it, in metres. Every point of a flat track has
 * four numbers, and every point of any other has six. A positive bank raises the right edge, as a left turn wants.
 */
export type CentrePoint = readonly [
  x: number,
  y: number,
  rightM: number,
  leftM: number,
  heightM?: number,
  bankDeg?: number,
];

/** A circuit as it is stored and sent: plain JSON, from which every machine builds the same `Track`. */
export interface TrackSource {
  /** What flags, settings and results call it: `sprint`. */
  name: string;
  /** What players see. */
  title: string;
  /** A closed loop in driving order, from the start line. The last point joins the first. */
  points: readonly CentrePoint[];
}

/**
 * A circuit cut into segments of equal length. Each array holds one value for each node; segment `i` runs from
 * node `i` to the next, and node 0 is on the start line. Left is the left of a car that drives the right way.
 */
export interface Track {
  readonly source: TrackSource;
  readonly lengthM: number;
  readonly segments: number;
  readonly segmentM: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The unit vector along the road. */
  readonly tangentX: Float64Array;
  readonly tangentY: Float64Array;
  /** In 1/m, positive where the road turns left. */
  readonly curvature: Float64Array;
  /** From the centre line to the edges of the tarmac. */
  readonly leftM: Float64Array;
  readonly rightM: Float64Array;
  /** From the centre line to the walls, square to the tangent. Between tarmac and wall lies the run-off. */
  readonly leftWallM: Float64Array;
  readonly rightWallM: Float64Array;
  readonly crossings: readonly Crossing[];
  /** Null on a flat track. `surfaceAt` gives the height and slope anywhere, on either kind. */
  readonly relief: Relief | null;
}

/** A track's hills and banking, with one value for each node. Lengths along the road are as seen from above. */
export interface Relief {
  /** Of the centre line, above the source's lowest point. */
  readonly heightM: Float64Array;
  /** The rise for each metre along the centre line. */
  readonly gradient: Float64Array;
  /** The rise for each metre to the left: negative in a banked left turn. */
  readonly crossSlope: Float64Array;
  /** The change of `crossSlope` for each metre along the road. */
  readonly twist: Float64Array;
  /** The cosine of the surface's tilt at the centre line: the share of a car's weight that it bears. */
  readonly tiltCosine: Float64Array;
  /**
   * How sharply the surface curves up into a car that follows the road, in 1/m. Times the speed squared, it presses
   * the car down. It is positive in a dip or a banked turn, and negative on a crest or in a turn that leans outward.
   */
  readonly sag: Float64Array;
  /** One for each crossing. */
  readonly bridges: readonly Bridge[];
}

export interface Bridge {
  /** The nodes of the crossing on the upper road and on the lower, and the crossing's reach. */
  over: number;
  under: number;
  reach: number;
  /** The least height from one road to the other. */
  gapM: number;
  /** How far the builder raised or lowered a road to get that gap. */
  movedM: number;
}

/** Where the road passes over itself, as two nodes. They keep clear of each other only beyond `reach` nodes. */
export interface Crossing {
  first: number;
  second: number;
  reach: number;
}

/** A spot on the ground, in the track's terms. */
export interface Place {
  segment: number;
  /** Along the centre line from the start line, from 0 up to the lap's length. */
  distanceM: number;
  /** To the left of the centre line. */
  offsetM: number;
}

export interface Spot {
  x: number;
  y: number;
  /** The way the road runs there. */
  headingRad: number;
}
