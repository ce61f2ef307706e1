import { useEffect, useState } from 'preact/hooks';
import type { PanelProps } from './network-panel.tsx';

/** The panel and its chart library are fetched only by those who open it. */
export function LazyNetworkPanel(props: PanelProps) {
  const [loaded, setLoaded] = useState<typeof import('./network-panel.tsx') | 'failed' | null>(null);
  useEffect(() => {
    import('./network-panel.tsx').then(setLoaded, () => setLoaded('failed'));
  }, []);
  if (loaded === 'failed')
    return <p class="panel network-panel bad">The network panel did not load. Reload the page.</p>;
  return loaded && <loaded.NetworkPanel {...props} />;
}
