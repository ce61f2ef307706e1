import type { RaceStorage } from '../../shared/room/view.ts';
import type { FinishedRace, SaveRace } from '../store/finished-race.ts';

const NOT_STORED: RaceStorage = { raceId: null, hasReplay: false, waiting: false };

/**
 * Stores a race, and calls `report` with what its players may be told: once, or twice if the race has to wait.
 * With no race to store it reports at once. Settles with the first report.
 */
export function storeRace(
  saveRace: SaveRace,
  race: FinishedRace | null,
  report: (storage: RaceStorage) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const tell = async (storage: RaceStorage) => resolve(report(storage));
    if (!race) return void tell(NOT_STORED).catch(reject);
    saveRace(race, () => tell({ ...NOT_STORED, waiting: true }).catch(reject))
      .then((stored) => tell(stored ? { raceId: stored.id, hasReplay: stored.hasReplay, waiting: false } : NOT_STORED))
      .catch(reject);
  });
}
