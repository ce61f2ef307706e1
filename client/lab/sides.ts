/** The two panes. Their colours are told apart with any kind of colour vision. */
export const SIDES = [
  { letter: 'A', colour: '#45d4ff' },
  { letter: 'B', colour: '#ffb02e' },
] as const;
