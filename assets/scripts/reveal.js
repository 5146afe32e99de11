// A callback for Bokeh, which runs when a layer's data change. It can import nothing.

/**
 * If the layer starts somewhere new, its rows appear in turn. The layer's filter reads `revealed`.
 * @param {import("./bokeh_models").DataSource & { start?: string, revealed?: number }} source
 * @param {string} x The column that holds x.
 * @param {string} y The column that holds y.
 */
export function reveal(source, x, y) {
  const start = `${source.data[x][0]} ${source.data[y][0]}`;
  if (start === source.start || matchMedia("(prefers-reduced-motion)").matches) return;
  source.start = start;

  const began = performance.now();
  const duration = Math.min(110 * source.get_length(), 1800);
  (function frame() {
    if (source.start !== start) return;
    const share = (performance.now() - began) / duration;
    // The first steps are the long ones, so they get the most time.
    source.revealed = share < 1 ? 1 + Math.floor(share ** 2 * source.get_length()) : undefined;
    source.change.emit();
    if (share < 1) requestAnimationFrame(frame);
  })();
}
