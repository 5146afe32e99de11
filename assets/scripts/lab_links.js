// The panels of a plot and the rows of a table can open another lab on the same table. Back returns from there.

/** @import { LabLink, Point } from "./messages" */
import { followLink } from "./address.js";
import { geometryOf } from "./bokeh_internals.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { isInView } from "./plot_targets.js";
import { plotTool } from "./plot_tool.js";
import { isSelecting } from "./selecting.js";
import { parts } from "./state.js";
import { clamp } from "./utilities.js";

const SLOP_PX = 4;
const FINGER_SLOP_PX = 12;
/** A longer press asks for a tooltip or a selection. */
const LONGEST_TAP_MS = 500;
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** The link that the keyboard last followed. It gets the focus again after Back. */
let followedByKey = "";

/** @param {LabLink} link */
function addressOf({ lab, fields }) {
  const query = new URLSearchParams(parts.table_link);
  query.set("lab", lab);
  for (const [name, texts] of Object.entries(fields)) for (const text of texts) query.append(name, text);
  if (parts.display.mode) query.set("mode", parts.display.mode);
  return `?${query}`;
}

/** @param {LabLink} link */
export const openLab = (link) => followLink(addressOf(link));

/**
 * Lays a grid of links over a plot's panels. The pointer passes through them, so that tooltips and selections work.
 * @param {HTMLElement} frame The element that holds a plot.
 * @param {string} name The plot's name.
 */
export function addPanelLinks(frame, name) {
  const grid = html("span", { className: "panel-links" });
  /** @type {LabLink[][]} */
  let rows = [];
  /** @type {PointerEvent | null} */
  let press = null;
  const removed = new AbortController();
  const anchors = () => [...grid.querySelectorAll("a")];

  /** In a zoomed plot the grid reaches beyond the axes, and is cut off there. */
  function fitToPanels() {
    const plot = geometryOf(name);
    if (!plot || !rows.length) return;
    const [own, { outer, inner }] = [frame.getBoundingClientRect(), plot];
    const [[left, top], [right, bottom]] = [plot.toPixels([0, rows.length]), plot.toPixels([rows[0].length, 0])];
    const cuts = [inner.top - top, right - inner.right, bottom - inner.bottom, inner.left - left];
    Object.assign(grid.style, {
      left: `${outer.left - own.left + left}px`,
      top: `${outer.top - own.top + top}px`,
      width: `${right - left}px`,
      height: `${bottom - top}px`,
      clipPath: `inset(${cuts.map((cut) => `${cut}px`).join(" ")})`,
    });
  }

  /** @param {PointerEvent} event */
  function indexAt({ clientX, clientY }) {
    const plot = rows.length ? geometryOf(name) : null;
    if (!plot) return -1;
    fitToPanels();
    const place = /** @type {Point} */ ([clientX - plot.outer.left, clientY - plot.outer.top]);
    const [column, up] = plot.toData(place).map(Math.floor);
    const isOnPanel = isInView(plot, place) && rows[up]?.[column];
    return isOnPanel ? (rows.length - 1 - up) * rows[0].length + column : -1;
  }

  /** @param {number} index */
  const highlight = (index) => anchors().forEach((anchor, each) => anchor.classList.toggle("pointed", each === index));

  /** The grid is one stop for Tab, and the arrow keys move within it. */
  function moveFocus(/** @type {number} */ index) {
    anchors().forEach((anchor, each) => (anchor.tabIndex = each === index ? 0 : -1));
    anchors()[index].focus();
  }

  /** @type {(link: LabLink, index: number) => HTMLElement} */
  function anchorFor(link, index) {
    const anchor = html("a", { ariaLabel: link.label, tabIndex: index ? -1 : 0, href: addressOf(link) });
    anchor.addEventListener("click", (event) => {
      event.preventDefault();
      followedByKey = link.label;
      openLab(link);
    });
    anchor.addEventListener("keydown", (event) => {
      if (!(event.key in STEPS) || event.altKey) return;
      event.preventDefault();
      const [[down, across], width] = [STEPS[event.key], rows[0].length];
      const row = clamp(Math.floor(index / width) + down, 0, rows.length - 1);
      moveFocus(row * width + clamp((index % width) + across, 0, width - 1));
    });
    return anchor;
  }

  function refresh() {
    if (!frame.isConnected) return removed.abort();
    const next = parts.captions.find((caption) => caption.name === name)?.links ?? [];
    if (JSON.stringify(next) === JSON.stringify(rows)) return;
    rows = next;
    frame.classList.toggle("linked", rows.length > 0);
    if (!rows.length) return grid.remove();
    grid.style.setProperty("--across", String(rows[0].length));
    grid.replaceChildren(...rows.flat().map(anchorFor));
    frame.append(grid);
    const returning = rows.flat().findIndex(({ label }) => label === followedByKey);
    if (returning >= 0) moveFocus(returning);
    followedByKey = "";
  }

  on("drawn", refresh, { signal: removed.signal });
  on("zoom", fitToPanels, { signal: removed.signal });
  grid.addEventListener("focusin", fitToPanels);
  const beforeBokeh = { capture: true };
  frame.addEventListener(
    "pointerdown",
    (event) => (press = event.isPrimary && !event.button ? event : null),
    beforeBokeh,
  );
  frame.addEventListener("pointercancel", () => (press = null), beforeBokeh);
  frame.addEventListener("pointerleave", () => highlight(-1));
  frame.addEventListener(
    "pointermove",
    (event) => {
      const slop = event.pointerType === "touch" ? FINGER_SLOP_PX : SLOP_PX;
      if (press && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > slop) press = null;
      highlight(event.buttons || isSelecting(event) ? -1 : indexAt(event));
    },
    beforeBokeh,
  );
  frame.addEventListener(
    "pointerup",
    (event) => {
      const isTap = press && (event.pointerType === "mouse" || event.timeStamp - press.timeStamp < LONGEST_TAP_MS);
      const link = isTap && !isSelecting(event) && !plotTool() && rows.flat()[indexAt(event)];
      press = null;
      if (link) openLab(link);
    },
    beforeBokeh,
  );
}
