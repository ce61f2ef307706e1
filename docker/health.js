// The image's health check. The image has no curl.
const { ok } = await fetch(`http://127.0.0.1:${process.env.CHICANE_PORT || 2567}/healthz`);
process.exit(ok ? 0 : 1);
