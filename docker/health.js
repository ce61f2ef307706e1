// The image's health check. The image has no curl.
import { moduleUrl } from '../bin/launcher.js';

await import(moduleUrl('server/cli/health').href);
