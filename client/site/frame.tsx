import type { ComponentChildren } from 'preact';
import '../ui/theme.css';
import '../ui/widgets/widgets.css';
import './frame.css';

const PAGES = [
  ['./', 'Race'],
  ['results', 'Results'],
  ['tracks', 'Tracks'],
  ['lab', 'Lab'],
  ['survey', 'Survey'],
  ['doctor', 'Doctor'],
];

/** The heading and the links that every page but the game shares. */
export function Frame({ title, children }: { title: string; children: ComponentChildren }) {
  const here = location.pathname.split('/').at(-1);
  return (
    <>
      <div class="kerb" />
      <div class="page">
        <header class="bar">
          <h1>{title}</h1>
          <nav aria-label="Pages">
            {PAGES.map(([path, name]) => (
              <a key={path} href={path} aria-current={path === here ? 'page' : undefined}>
                {name}
              </a>
            ))}
          </nav>
        </header>
        <main>{children}</main>
      </div>
    </>
  );
}

export function Problem({ error }: { error: Error | null | undefined }) {
  return error ? (
    <p class="problem" role="alert">
      {error.message}
    </p>
  ) : null;
}
