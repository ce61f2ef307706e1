/** Calls the admin API. */
export type Call = <Answer>(path: string, method?: string, body?: object) => Promise<Answer>;

export interface Controls {
  /** An attempt is under way. */
  busy: boolean;
  /** Calls the admin API, and then brings the page up to date. */
  send: Call;
  /** Runs a button's action. A failure is shown at the top of the page. */
  attempt(action: () => Promise<unknown>): void;
}
