import { pause } from '../../shared/connection/platform.ts';
import { Refusal, type RefusalReason } from '../../shared/room/refusal.ts';
import type { SurveyProfile, SurveyView } from '../../shared/survey/messages.ts';
import { SurveySession } from '../../shared/survey/session.ts';
import { browserPlatform } from '../platform.ts';
import { StoredRecord } from '../ui/storage.ts';

const REJOIN = { tries: 20, gapMs: 2000 };
/** These are worth a retry. A full room may still hold the seat of the connection that was lost. */
const TRANSIENT_REFUSALS: readonly RefusalReason[] = ['lost', 'unreachable', 'no-websocket', 'unavailable', 'full'];

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-').padEnd(16, '0');

/** This tab's place in a survey. It comes back by itself after a reload, or when the network does. */
export class SurveyConnection {
  /** From the page's address. Null until a new survey has been made. */
  code = new URLSearchParams(location.search).get('code') || null;
  /** The latest that the room sent. It outlasts the connection, so that a result stays in view. */
  view: SurveyView | null = null;
  session: SurveySession | null = null;
  isJoining = false;
  refusal: Refusal | null = null;
  /** What this tab last joined with. */
  profile: SurveyProfile | null = null;
  onChange = () => {};
  readonly #platform = browserPlatform();
  readonly #record = new StoredRecord(() => sessionStorage, 'chicane.survey', 1);
  #key = newKey();
  /** Never stored, so a reload asks for it again. */
  #password: string | undefined;

  /** Joins again if this tab was in this survey. Consent to share an address never carries over to another survey. */
  resume(): void {
    const { code, key, name, sharesAddress } = this.#record.read();
    if (this.code === null || code !== this.code || typeof key !== 'string' || typeof name !== 'string') return;
    this.#key = key;
    void this.join({ name, sharesAddress: sharesAddress === true });
  }

  async join(profile: SurveyProfile, password = this.#password, tries = 1): Promise<void> {
    this.profile = profile;
    this.#password = password;
    this.#update({ isJoining: true, refusal: null });
    const request = { to: 'survey', code: this.code ?? undefined, password } as const;
    const listeners = {
      onView: (view: SurveyView) => this.#show(view),
      onEnd: (refusal: Refusal) => {
        this.#update({ session: null, isJoining: false, refusal });
        if (refusal.reason === 'lost') void this.join(profile, password, REJOIN.tries);
      },
    };
    try {
      this.#update({
        session: await SurveySession.join(this.#platform, request, { ...profile, key: this.#key }, listeners),
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (tries === 1 || !TRANSIENT_REFUSALS.includes(error.reason))
        return this.#update({ isJoining: false, refusal: error });
      await pause(this.#platform, REJOIN.gapMs);
      await this.join(profile, password, tries - 1);
    }
  }

  /** Back to the form, where the name and the answer about sharing can be changed. */
  leave(): void {
    this.session?.leave();
    this.#record.write(null);
    this.#update({ session: null, view: null, refusal: null });
  }

  #show(view: SurveyView): void {
    if (view.code !== this.code) history.replaceState(null, '', `?code=${view.code}`);
    if (this.isJoining) this.#record.write({ ...this.profile, code: view.code, key: this.#key });
    this.#update({ view, code: view.code, isJoining: false });
  }

  #update(changes: Partial<SurveyConnection>): void {
    Object.assign(this, changes);
    this.onChange();
  }
}
