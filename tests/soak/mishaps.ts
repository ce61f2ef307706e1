// The faults injected into a soak's race (*mishaps*): outages, hidden tabs, reloads, sleeps, drops and leavers.
import { modeOf } from '../../shared/racing/topologies.ts';
import { boardOf } from './followed-race.ts';

const MAX_MISHAPS = 5;
/** A rollback match needs every player's every input, and a host takes the server away with them. */
const LAB_ONLY_MISHAPS = ['outage', 'hide'];

export const isLabOnly = ({ topology, path }) => path === 'hosted' || !modeOf(topology);

/** Each function starts a mishap for one player. A temporary one returns the function that ends it. */
function mishapsOf({ race, follow, arm }, scenario, player) {
  const screen = race.screens[player];
  const { up, down } = scenario.players[player];
  const outage = () => {
    const before = [up.lossPct, down.lossPct];
    [up.lossPct, down.lossPct] = [100, 100];
    return () => {
      [up.lossPct, down.lossPct] = before;
    };
  };
  const hide = () => {
    screen.hidden = true;
    return () => {
      screen.hidden = false;
    };
  };
  const reload = () => {
    hide();
    race.disconnect(player);
    return () => {
      race.reload(player);
      follow(screen);
    };
  };
  return {
    outage,
    hide,
    reload,
    sleep() {
      const [fromMs, ends] = [race.time.nowMs, [outage(), hide()]];
      return () => {
        screen.clock.lose(race.time.nowMs - fromMs);
        for (const end of ends) end();
      };
    },
    // Only a peer outlives its connection to the room.
    drop() {
      if (!arm.topology.isMesh) return reload();
      race.disconnect(player);
      return () => race.reconnect(player);
    },
    leave: () => race.remove(player),
    surrender: () => screen.client.surrender(),
  };
}

/**
 * Several mishaps, which overlap between players and follow each other for one. A third of them wait until the car is
 * just short of the line. Player 0 never leaves, so that someone has the results.
 * Each `state` in the returned plan is kept current.
 */
export function planMishaps(followed, scenario, players, random) {
  const { race, cars, arm } = followed;
  const plan = Array.from({ length: random.below(MAX_MISHAPS + 1) }, () => {
    const player = random.below(players);
    const mishaps = mishapsOf(followed, scenario, player);
    const possible = isLabOnly(arm) ? LAB_ONLY_MISHAPS : Object.keys(mishaps);
    const names = possible.filter((name) => player > 0 || name !== 'leave');
    const name = names[random.below(names.length)];
    const [atMs, forMs] = [random.between(0, 24_000), random.between(200, 8000)];
    const withinM = random.chance(1 / 3) ? random.between(0, 60) : Infinity;
    return { player, name, begin: mishaps[name], atMs, forMs, withinM, state: 'waiting' };
  });
  const attempt = (mishap) => {
    if (boardOf(race).ended) return;
    const isBusy = plan.some(({ player, state }) => player === mishap.player && ['on', 'left'].includes(state));
    if (isBusy || cars.toGoM(mishap.player) > mishap.withinM) {
      race.time.at(race.time.nowMs + 50, () => attempt(mishap));
      return;
    }
    const end = mishap.begin();
    mishap.state = end ? 'on' : mishap.name === 'leave' ? 'left' : 'over';
    if (!end) return;
    race.time.at(race.time.nowMs + mishap.forMs, () => {
      end();
      mishap.state = 'over';
    });
  };
  for (const mishap of plan) race.time.at(mishap.atMs, () => attempt(mishap));
  return plan;
}
