// A real firewall between `chicane bots` and `chicane serve`, in a network namespace of its own. Needs root and nftables.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CHICANE } from '../support/processes.ts';
import { makeScratchFolder, removeFolder } from '../support/scratch.ts';

const DROP_UDP = 'nft add rule inet wall in meta l4proto udp drop';

/** `before` runs ahead of the bots, `midRace` three seconds after the lights. The server must exit with 0. */
async function race({ serve = '', before = ':', midRace = ':', bots = '' }) {
  const data = makeScratchFolder();
  const script = `
    set -e
    ip link set lo up
    nft 'add table inet wall; add chain inet wall in { type filter hook input priority 0; }'
    "$0" "$1" serve --host 127.0.0.1 --data-dir "$2" --lag-limit-ms 5000 ${serve} >/dev/null 2>"$2/log" & server=$!
    trap 'kill $server 2>/dev/null || :' EXIT
    logged() { for _ in $(seq 300); do grep -q "$1" "$2/log" && return; sleep 0.2; done; return 1; }
    logged listening "$2"
    ${before}
    "$0" "$1" bots --url http://127.0.0.1:2567 --count 2 --laps 1 --json ${bots} & bots=$!
    logged 'a race began' "$2"
    sleep 8
    ${midRace}
    wait $bots
    kill $server
    wait $server`;
  const running = promisify(execFile)('unshare', ['-n', 'bash', '-c', script, ...CHICANE, data]);
  return JSON.parse((await running.finally(() => removeFolder(data))).stdout).players;
}

const both = (bot) => [bot, bot].map((fields) => ({ finished: true, ...fields }));

test.concurrent('with UDP blocked, bots finish by WebSocket and are told which port', async () => {
  expect(await race({ before: DROP_UDP })).toMatchObject(
    both({ transport: 'ws', noUdp: expect.stringContaining('127.0.0.1:2568') }),
  );
});

test.concurrent('with only the uplink cut mid-race, bots finish by WebSocket', async () => {
  const players = await race({ midRace: 'nft add rule inet wall in udp dport 2568 drop' });
  expect(players).toMatchObject(both({ transport: 'ws', noUdp: expect.stringContaining('went quiet') }));
});

test.concurrent('with UDP cut mid-race, peers finish through the relay', async () => {
  const players = await race({ midRace: DROP_UDP, bots: '--mode p2p' });
  expect(players).toMatchObject(both({ transport: 'ws', peers: [{ path: 'relayed' }] }));
});

test.concurrent('bots race by UDP through a port that is mapped', async () => {
  const before = `nft 'add table ip nat; add chain ip nat out { type nat hook output priority -100; }
    add rule ip nat out udp dport 2568 drop; add rule ip nat out udp dport 40000 redirect to :2568'`;
  expect(await race({ serve: '--public-udp-port 40000', before })).toMatchObject(both({ transport: 'udp' }));
});
