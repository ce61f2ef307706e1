const WIDTH = 30;

/** On standard error, which leaves standard output to the result. A pipe gets marks as they come, and no redrawing. */
export function progressBar(total: number, noun: string): { tick(): void } {
  const { stderr } = process;
  let done = 0;
  const marks = () => Math.round((WIDTH * done) / total);
  const redraw = () => stderr.write(`\r[${'#'.repeat(marks()).padEnd(WIDTH, '.')}] ${done}/${total} ${noun}`);
  if (stderr.isTTY) redraw();
  else stderr.write(`${total} ${noun} [`);
  return {
    tick() {
      const before = marks();
      done++;
      if (stderr.isTTY) redraw();
      else stderr.write('#'.repeat(marks() - before));
      if (done === total) stderr.write(stderr.isTTY ? '\r\x1b[K' : ']\n');
    },
  };
}
