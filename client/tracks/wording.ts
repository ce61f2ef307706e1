// The importer and the checks speak to someone with a file and a command line. The studio has controls instead.

const FOR_A_FILE: [RegExp, string][] = [
  [/Choose with --layout: .*/s, 'Choose a layout'],
  [/ --layout takes another: .*/s, ''],
  [/import it with a scale, such as --scale/, 'set a Scale, such as'],
  [/use --mirror/, 'switch on Mirror'],
  [/--reverse/, 'Reverse'],
];

/** Advice about units and typing is of no use to someone who drags the road. */
const FOR_A_DRAWING: [RegExp, string][] = [
  [/\. Are its units right\?/, ''],
  [/Is a point mistyped or out of order\?/, 'Drag it apart, or smooth it'],
  [/Give one lap only, keep/, 'Keep'],
];

function reworded(message: string, changes: [RegExp, string][]): string {
  const text = changes.reduce((before, [pattern, words]) => before.replace(pattern, words), message);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');
}

export const aboutFile = (message: string): string => reworded(message, FOR_A_FILE);
export const aboutDrawing = (message: string): string => reworded(message, FOR_A_DRAWING);
