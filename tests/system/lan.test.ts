// A LAN party: two network namespaces on one cable, with no route to anywhere else. Needs root and iproute2.
import { CHICANE, eventually, serve, start, succeed } from '../support/processes.ts';

const BROWSE = `
  const { Bonjour } = await import('bonjour-service');
  const bonjour = new Bonjour();
  const browser = bonjour.find({ type: 'http' });
  for (const change of ['up', 'down']) {
    browser.on(change, ({ host, port, addresses }) => console.log(change, host, port, addresses.join()));
  }`;

/** A namespace lasts as long as its process. Returns the command prefix that runs inside it. */
async function machine() {
  const holder = start(['unshare', '--net', 'sh', '-c', 'ip link set lo up && echo up && exec sleep 600']);
  await eventually(() => expect(holder.stdout).toBe('up\n'));
  return { pid: holder.child.pid, inside: ['nsenter', '--net', '--target', holder.child.pid] };
}

test('with no internet, --lan is found by mDNS, raced on by UDP, and withdrawn at the end', async () => {
  const [host, guest] = [await machine(), await machine()];
  await succeed([...host.inside, ...`ip link add lan type veth peer name lan netns ${guest.pid}`.split(' ')]);
  for (const [index, { inside }] of [host, guest].entries()) {
    const plugIn = `ip addr add 10.77.0.${index + 1}/24 dev lan; ip link set lan up; ip route add 224.0.0.0/4 dev lan`;
    await succeed([...inside, 'sh', '-ec', plugIn]);
  }

  const browser = start([...guest.inside, process.execPath, '-e', BROWSE]);
  const variables = { CHICANE_HOST: '', CHICANE_PORT: '2567', CHICANE_NAME: 'Café Racers' };
  const server = await serve(variables, { command: [...host.inside, ...CHICANE, 'serve', '--lan'] });
  await eventually(() => expect(browser.stdout).toContain('up cafe-racers.local 2567 10.77.0.1\n'));
  expect(server.stdout).toMatch(/On your network +http:\/\/cafe-racers\.local:2567\n/);

  const race = '--url http://10.77.0.1:2567 --count 1 --laps 1 --track sprint --json'.split(' ');
  const { players } = JSON.parse(await succeed([...guest.inside, ...CHICANE, 'bots', ...race]));
  expect(players).toMatchObject([{ finished: true, transport: 'udp' }]);

  expect(await server.stop()).toBe(0);
  await eventually(() => expect(browser.stdout).toContain('down cafe-racers.local'));
});
