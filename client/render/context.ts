import { LinearSRGBColorSpace, WebGLRenderer } from 'three';

export class WebGlMissing extends Error {
  override name = 'WebGlMissing';

  constructor() {
    super('This browser has no WebGL 2, which draws the race. Turn on hardware acceleration, or try another browser.');
  }
}

const SOFTWARE_RENDERERS = /swiftshader|llvmpipe|softpipe|software|basic render/i;

let inSoftware: boolean | undefined;

/** Whether the processor does the drawing. A spare canvas is asked, as antialiasing is fixed when a context is made. */
export function drawsInSoftware(): boolean {
  if (inSoftware !== undefined) return inSoftware;
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) return false;
  const unmasked = gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL;
  inSoftware = SOFTWARE_RENDERERS.test(gl.getParameter(unmasked ?? gl.RENDERER));
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return inSoftware;
}

/** three.js uploads everything again by itself when a lost context comes back. */
export function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer {
  const context = canvas.getContext('webgl2', {
    alpha: false,
    antialias: !drawsInSoftware(),
    stencil: true,
    powerPreference: 'high-performance',
  });
  if (!context) throw new WebGlMissing();
  const renderer = new WebGLRenderer({ canvas, context, stencil: true });
  // Every shader works in display colours, which saves a conversion for each pixel.
  renderer.outputColorSpace = LinearSRGBColorSpace;
  return renderer;
}
