// A real Redis on a loopback port, which is ended when its test file is done. Only for tests/system.
import { eventually, fileScopedFolder, start } from './processes.ts';

export const PASSWORD = 'redis-secret';

/** It keeps nothing on disk, so it always starts empty. */
export async function startRedis(port) {
  const flags = ['--bind', '127.0.0.1', '--port', port, '--save', '', '--requirepass', PASSWORD];
  const redis = start(['redis-server', ...flags], { cwd: fileScopedFolder() });
  await eventually(() => expect(redis.stdout).toContain('Ready to accept connections'));
  return redis;
}

export const onRedis = (port, password = PASSWORD) => ({
  CHICANE_REDIS_URL: `redis://:${password}@127.0.0.1:${port}`,
  CHICANE_PUBLIC_HOST: '127.0.0.1',
});
