// A server in a network namespace of its own, behind a gateway, as in a container. Needs root.
import { CHICANE, fileScopedFolder, ROOT, succeed } from '../support/processes.ts';
import { ADMIN_TOKEN } from '../support/visitors.ts';

/** A program that joins the server at its argument, asks for its own ban, and prints what came of it. */
const VISITOR = `
  import { callAdmin, getJson, seatPlayer } from '${ROOT}tests/support/visitors.ts';
  const url = process.argv[1];
  const { visitor, sharedAddress } = await getJson(url + '/api/doctor');
  await seatPlayer(url, {}, { createRtc: null });
  const { rooms } = await (await callAdmin(url, 'GET', 'rooms')).json();
  const { id } = rooms.flatMap(({ players }) => players).find(({ address }) => address.endsWith(visitor));
  const ban = await callAdmin(url, 'POST', 'players/' + id + '/ban');
  const { bans } = await (await callAdmin(url, 'GET', 'bans')).json();
  console.log(JSON.stringify({ visitor, sharedAddress, status: ban.status, ...(await ban.json()), bans }));
  process.exit();`;

const SCRIPT = `
  set -e
  unshare -n sleep 120 & holder=$!
  trap 'kill $holder $server' EXIT
  until [ "$(readlink /proc/$holder/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.05; done
  inside="nsenter -t $holder -n"
  ip link add outer type veth peer name inner netns $holder
  ip -batch - <<< 'addr add 10.9.0.1/24 dev outer
    addr add 10.9.0.3/24 dev outer
    addr add fd00:9::1/64 dev outer nodad
    link set outer up'
  $inside ip -batch - <<< 'addr add 10.9.0.2/24 dev inner
    addr add fd00:9::2/64 dev inner nodad
    link set inner up
    link set lo up
    route add default via 10.9.0.1
    route add default via fd00:9::1'
  $inside "$0" "$1" serve >/dev/null 2>log & server=$!
  for _ in $(seq 300); do grep -q listening log && break; sleep 0.2; done
  visit() { "$0" --input-type=module -e "$VISITOR" "$1"; }
  visit http://10.9.0.2:2567
  visit 'http://[fd00:9::2]:2567'
  ip route add 10.9.0.2 dev outer src 10.9.0.3
  visit http://10.9.0.2:2567
  grep -c "the gateway's address" log`;

test("the gateway's addresses are noticed and can't be banned, while a player's own can", async () => {
  const options = { cwd: fileScopedFolder(), env: { VISITOR, CHICANE_ADMIN_TOKEN: ADMIN_TOKEN } };
  const output = await succeed(['unshare', '-n', 'bash', '-c', SCRIPT, ...CHICANE], options);
  const [ipv4, ipv6, player, warnings] = output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const refused = { sharedAddress: true, status: 409, error: expect.stringContaining('lock out everyone'), bans: [] };
  expect(ipv4).toMatchObject({ visitor: '10.9.0.1', ...refused });
  expect(ipv6).toMatchObject({ visitor: 'fd00:9::1', ...refused });
  expect(player).toMatchObject({ sharedAddress: false, status: 200, bans: ['10.9.0.3'] });
  expect(warnings).toBe(1);
});
