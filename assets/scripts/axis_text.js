// Fits the titles and the ticks of axes to the size of their figures, which only the browser knows.

/** @import { Axis, Figure } from "./bokeh_models" */
/** @import { AxisPatch, FramePatch } from "./messages" */
import { plainText } from "./bokeh_internals.js";
import { SMALLEST_TYPE, sizesFrom, textWidth, widest, wrapped } from "./text_size.js";
import { clamp } from "./utilities.js";

/** @typedef {{ figure: Figure, frame: FramePatch, width: number, height: number }} SizedFigure */
/** @typedef {{ left: number, bottom: number }} Margins */
/** @typedef {{ text: string, size: number, depth: number }} Title */
/**
 * @typedef {object} Ticks
 * @property {number} size That of the type.
 * @property {number} depth The room that the labels take beside the axis.
 * @property {string[]} names
 * @property {number} [slant] In radians.
 * @property {number} [stride] Only one name in so many is drawn.
 */

const TITLE_SIZE = 12.5;
const TICK_SIZE = 11.5;
const LINE = 1.2;
const MOST_TITLE_LINES = 3;
const SLANT = 1.1;
const TALLEST_CAPTION = 80;
// Bokeh's own spaces around a figure's parts, in pixels.
const [EDGE, AROUND_TITLE, AROUND_TICKS] = [8, 8, 12];

/**
 * A presented figure has larger type, as far as it has room.
 * @param {SizedFigure} sized
 */
const scaleOf = ({ frame, width, height }) => (frame.bold ? clamp(Math.min(width / 300, height / 210), 1, 1.5) : 1);

/** @type {(text: string, size: number, room: number) => string} */
function withEllipsis(text, size, room) {
  const letters = [...text.slice(0, 200)];
  while (letters.length && textWidth(`${letters.join("")}…`, size) > room) letters.pop();
  return `${letters.join("")}…`;
}

/**
 * A title shrinks a little before it takes another line. Only one that would fill its plot is cut.
 * @type {(text: string, scale: number, room: number) => Title}
 */
function fittedTitle(text, scale, room) {
  /** @type {(lines: string[], size: number) => Title} */
  const title = (lines, size) => ({
    text: lines.join("\n"),
    size,
    depth: text ? AROUND_TITLE + lines.length * LINE * size : 0,
  });
  const largest = TITLE_SIZE * scale;
  for (const [most, smallest] of [
    [1, 0.9 * largest],
    [2, 10.5],
    [MOST_TITLE_LINES, SMALLEST_TYPE],
  ]) {
    for (const size of sizesFrom(largest, smallest)) {
      const lines = wrapped(text, size, room);
      if (lines.length <= most && widest(lines, size) <= room) return title(lines, size);
    }
  }
  return title([withEllipsis(text, SMALLEST_TYPE, room)], SMALLEST_TYPE);
}

/**
 * The least distance between two ticks on an axis of this length, in pixels.
 * @type {(axis: AxisPatch, length: number) => number}
 */
function tickSpacing({ range: [start, end], ticks = [] }, length) {
  const gaps = ticks.slice(1).map((at, index) => Math.abs(at - ticks[index]));
  return length * Math.min(1, Math.min(...gaps) / Math.abs(end - start));
}

/**
 * Names stand side by side if they can. Otherwise words are slanted, and of numbers some are skipped.
 * @type {(axis: AxisPatch, scale: number, length: number) => Ticks}
 */
function ticksAcross(axis, scale, length) {
  const [{ names }, largest, spacing] = [axis, TICK_SIZE * scale, tickSpacing(axis, length)];
  if (!names) return { size: largest, depth: AROUND_TICKS + largest, names: [] };
  if (!names.length) return { size: largest, depth: 0, names };
  const room = spacing - 4;
  for (const size of sizesFrom(largest, 0.85 * largest)) {
    const blocks = names.map((name) => wrapped(name, size, room));
    const lines = Math.max(...blocks.map((block) => block.length));
    if (lines <= 2 && widest(blocks.flat(), size) <= room)
      return { size, depth: AROUND_TICKS + lines * LINE * size, names: blocks.map((block) => block.join("\n")) };
  }
  if (!names.some((name) => /\p{L}/u.test(name))) {
    const stride = Math.ceil((widest(names, largest) + 6) / spacing);
    return { size: largest, depth: AROUND_TICKS + LINE * largest, names, stride };
  }
  const slant = spacing * Math.sin(SLANT) < SMALLEST_TYPE + 1 ? Math.PI / 2 : SLANT;
  const size = clamp((spacing * Math.sin(slant)) / 1.1, SMALLEST_TYPE, largest);
  const depth = AROUND_TICKS + widest(names, size) * Math.sin(slant) + LINE * size * Math.cos(slant);
  return { size, depth, names, slant, stride: Math.ceil((0.95 * size) / spacing) };
}

/**
 * Names shrink until each has a line, and until they leave half of the figure's width to the data.
 * @type {(axis: AxisPatch, scale: number, length: number, width: number) => Ticks}
 */
function ticksDown(axis, scale, length, width) {
  const [{ names = [] }, largest, spacing] = [axis, TICK_SIZE * scale, tickSpacing(axis, length)];
  if (!names.length) return { size: largest, depth: 0, names };
  const size = clamp(Math.min(spacing / 1.1, (0.45 * width) / widest(names, 1)), SMALLEST_TYPE, largest);
  return { size, depth: AROUND_TICKS + widest(names, size), names, stride: Math.ceil((0.95 * size) / spacing) };
}

/**
 * The text that fits inside these margins, and the margins that it needs in turn.
 * @param {SizedFigure} sized
 * @param {Margins} margins
 */
function layOut(sized, { left, bottom }) {
  const { frame, width, height } = sized;
  const [[x, y], scale] = [frame.axes, scaleOf(sized)];
  const lengths = [Math.max(width - left - EDGE, 1), Math.max(height - bottom - EDGE, 1)];
  // A title is centred on its axis, so it can reach past both ends by the smaller margin.
  const titles = [
    fittedTitle(x.label, scale, lengths[0] + 2 * Math.min(left, EDGE) - 4),
    fittedTitle(y.label, scale, lengths[1] + 2 * EDGE - 4),
  ];
  const ticks = [ticksAcross(x, scale, lengths[0]), ticksDown(y, scale, lengths[1], width)];
  const counts = [
    clamp(Math.round(lengths[0] / (55 * scale)), 3, frame.most_ticks),
    clamp(Math.round(lengths[1] / (26 * scale)), 3, 6),
  ];
  // The server's margin has room for the numbers and for one line of title.
  const moreLines = Math.max(titles[1].depth - AROUND_TITLE - LINE * TITLE_SIZE * scale, 0);
  const needs = {
    left: Math.ceil(Math.max(scale * frame.left + moreLines, titles[1].depth + ticks[1].depth)),
    bottom: Math.ceil(Math.max(scale * frame.bottom, titles[0].depth + ticks[0].depth)),
  };
  if (frame.square) needs.left = needs.bottom = Math.max(needs.left, needs.bottom);
  return { titles, ticks, counts, needs };
}

/** @type {(axis: Axis, patch: AxisPatch, title: Title, ticks: Ticks, count: number) => void} */
function writeAxis(axis, { ticks: places }, title, { size, names, slant, stride = 1 }, count) {
  if ((axis.axis_label?.text ?? "") !== title.text) axis.axis_label = title.text ? plainText(title.text) : null;
  axis.setv({
    axis_label_text_font_size: `${title.size.toFixed(1)}px`,
    major_label_text_font_size: `${size.toFixed(1)}px`,
    major_label_orientation: slant ?? "horizontal",
  });
  if (places) axis.ticker.ticks = places.filter((_, index) => index % stride === 0);
  else if (axis.type === "LinearAxis") axis.ticker.desired_num_ticks = count;
  const before = [...axis.major_label_overrides].map(([at, { text }]) => [at, text]);
  const wanted = places ? names.map((name, index) => /** @type {const} */ ([places[index], name])) : [];
  if (JSON.stringify(before) !== JSON.stringify(wanted))
    axis.major_label_overrides = new Map(wanted.map(([at, name]) => [at, plainText(name)]));
}

/**
 * Neighbours that share a y axis can have captions of different heights. The taller figure then starts lower.
 * @type {(sized: SizedFigure, all: SizedFigure[]) => number}
 */
function spareHeight({ figure, height }, all) {
  const spares = all.filter((other) => other.figure.y_range === figure.y_range).map((other) => height - other.height);
  return Math.round(Math.max(...spares.filter((spare) => spare <= TALLEST_CAPTION)));
}

/**
 * Writes the text of these figures' axes. Figures that share a range get the same margin, so that they line up.
 * @param {SizedFigure[]} all
 */
export function fitAxes(all) {
  const spares = all.map((sized) => spareHeight(sized, all));
  const figures = all.map((sized, index) => ({ ...sized, height: sized.height - spares[index] }));
  // A wider margin on one side leaves less room for the other side's title, so this takes a few passes.
  let margins = figures.map(() => ({ left: 0, bottom: 0 }));
  for (let pass = 0; pass < 3; pass++) {
    const needs = figures.map((sized, index) => layOut(sized, margins[index]).needs);
    /** @type {(index: number, side: keyof Margins, range: "x_range" | "y_range") => number} */
    function shared(index, side, range) {
      const linked = needs.filter((_, other) => figures[other].figure[range] === figures[index].figure[range]);
      return Math.max(margins[index][side], ...linked.map((each) => each[side]));
    }
    margins = figures.map((_, index) => ({
      left: shared(index, "left", "x_range"),
      bottom: shared(index, "bottom", "y_range"),
    }));
  }
  figures.forEach((sized, index) => {
    const { figure, frame } = sized;
    const { titles, ticks, counts } = layOut(sized, margins[index]);
    [figure.below[0], figure.left[0]].forEach((axis, side) =>
      writeAxis(axis, frame.axes[side], titles[side], ticks[side], counts[side]),
    );
    const { left, bottom } = margins[index];
    figure.setv({ min_border_left: left, min_border_bottom: bottom, min_border_top: EDGE + spares[index] });
  });
}
