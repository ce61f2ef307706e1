import { StoredRecord } from '../ui/storage.ts';
import { callApi } from './api.ts';

/** Kept for this tab alone, and never put in an address, where logs and the history would keep it. */
const remembered = new StoredRecord(() => sessionStorage, 'chicane.admin', 1);

/** The statuses with which the server turns a token down. */
export const TOKEN_REFUSED = [401, 429];

/** Empty if nobody is signed in. */
export function rememberedToken(): string {
  return String(remembered.read().token ?? '');
}

export function rememberToken(token: string): void {
  remembered.write(token ? { token } : null);
}

export function callAdmin<Answer>(token: string, path: string, method = 'GET', body?: object): Promise<Answer> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  return callApi(`admin/${path}`, { method, headers, body: JSON.stringify(body) });
}
