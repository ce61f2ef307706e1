import { BotDriver } from './bots/driver.ts';
import { Gunner } from './bots/gunner.ts';
import type { Driver } from './frame.ts';
import type { RaceSetup } from './rules/setup.ts';
import { withShots } from './sim/input.ts';
import { buildTrack } from './track/build.ts';

/** A bot in a player's seat, for one race: it drives and shoots by what the screen shows. */
export function botPlayer(setup: RaceSetup, options: ConstructorParameters<typeof BotDriver>[1]): Driver {
  const driver = new BotDriver(buildTrack(setup.track), options);
  const gunner = setup.rules === 'arcade' ? new Gunner() : null;
  return (_atMs, cars, slot, drones) => withShots(driver.drive(cars, slot), gunner?.aim(cars, slot, drones) ?? 0);
}
