import './widgets.css';

const SPEAKER = 'M4 9v6h4l5 4V5L8 9z';

const STROKES = {
  menu: 'M4 6h16M4 12h16M4 18h16',
  sound: `${SPEAKER}M16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16.5 9.5l5 5m0-5l-5 5`,
  settings: 'M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6',
};

/** A button that shows only a picture. Its label is what a screen reader and the tooltip say. */
export function IconButton(props: { icon: keyof typeof STROKES; label: string; onClick: () => void }) {
  return (
    <button type="button" class="icon" aria-label={props.label} title={props.label} onClick={props.onClick}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={STROKES[props.icon]} />
      </svg>
    </button>
  );
}
