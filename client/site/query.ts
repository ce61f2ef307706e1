import { useState } from 'preact/hooks';

type Change = (changes: Record<string, string | null>) => void;

/** State that lives in the page's address, so that Back, a reload and a shared link all keep it. Null removes a key. */
export function useQuery(): [URLSearchParams, Change] {
  const [search, setSearch] = useState(location.search);
  const change: Change = (changes) => {
    const address = new URL(location.href);
    for (const [key, value] of Object.entries(changes)) {
      if (value) address.searchParams.set(key, value);
      else address.searchParams.delete(key);
    }
    history.replaceState(history.state, '', address);
    setSearch(address.search);
  };
  return [new URLSearchParams(search), change];
}
