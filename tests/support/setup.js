// The tests cut sockets and take ports on purpose, and Colyseus prints each one.
const EXPECTED = /Room connection was closed unexpectedly|listen EADDRINUSE/;

for (const level of ['warn', 'error']) {
  const print = console[level];
  console[level] = (first, ...rest) => EXPECTED.test(first) || print(first, ...rest);
}
