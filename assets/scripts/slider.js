// A slider with a box to type in, marks for the automatic choices, and a button for each rule.

/** @import { ControlBuilder, ControlStates, SliderRange } from "./messages" */
import { fillTrack, nameOf, numberBox } from "./controls.js";
import { html } from "./dom.js";
import { stepButtons, sweepButton } from "./playback.js";
import { clamp } from "./utilities.js";

const LOG_STOPS = 200;
/** @type {Record<string, number>} */
const KEY_DIRECTIONS = { ArrowRight: 1, ArrowUp: 1, PageUp: 1, ArrowLeft: -1, ArrowDown: -1, PageDown: -1 };

/** @type {ControlBuilder<"slider">} */
export const slider = (spec, set) => {
  /**
   * The limits and the value that the server last gave. Until it gives any, the slider is disabled.
   * @type {SliderRange}
   */
  let limits = { low: 0, high: 0, step: 1, value: 0, marks: [] };
  let isHeld = false;
  /**
   * The key that was last pressed, with the value that it is meant to change.
   * @type {{ direction: number, from: number } | null}
   */
  let nudge = null;
  const range = html("input", { type: "range", "aria-label": spec.label });
  const { box, isTyping } = numberBox(spec.label, set);
  const unit = html("span", { className: "hint" });
  const marks = html("div");
  const rules = spec.rules.map(([rule, label]) =>
    html("button", { className: "button", value: rule, onclick: () => set(rule) }, label),
  );
  const stepping = spec.plays ? stepButtons(set, () => limits) : [];
  const sweeps = spec.section === "main" && !spec.plays;
  const sweep = sweeps ? sweepButton(range, spec.label, send, (playing) => (isHeld = playing)) : "";

  /** @param {number} value */
  function shareOf(value) {
    const along = spec.log ? Math.log : Number;
    return clamp((along(value) - along(limits.low)) / (along(limits.high) - along(limits.low)) || 0, 0, 1);
  }

  function valueNow() {
    if (!spec.log) return range.valueAsNumber;
    const exact = limits.low * (limits.high / limits.low) ** (range.valueAsNumber / LOG_STOPS);
    const value = clamp(Number(exact.toPrecision(3)), limits.low, limits.high);
    return spec.whole ? Math.round(value) : value;
  }

  /**
   * Moves one stop along the track. At its end, it returns false.
   * @param {number} direction
   */
  function stepOn(direction) {
    const before = range.value;
    range.stepUp(direction);
    return range.value !== before;
  }

  function send() {
    while (nudge && valueNow() === nudge.from && stepOn(nudge.direction));
    fillTrack(range);
    set(String(valueNow()));
  }

  range.oninput = send;
  range.onkeydown = ({ key }) => {
    nudge = key in KEY_DIRECTIONS ? { direction: KEY_DIRECTIONS[key], from: limits.value } : null;
  };
  range.onblur = () => (nudge = null);
  range.onpointerdown = () => ([isHeld, nudge] = [true, null]);
  range.onpointerup = range.onpointercancel = () => {
    isHeld = false;
  };

  /** @type {(state: ControlStates["slider"], waiting: boolean) => void} */
  function update({ text, rule, unit: unitName, bounds }, waiting) {
    if (!isTyping()) box.value = text;
    box.style.minWidth = `${Math.min(text.length, 23) + 2}ch`;
    range.ariaValueText = text;
    unit.textContent = unitName;
    for (const button of rules) button.ariaPressed = String(button.value === rule);
    if (isHeld || waiting) return;

    // Many stops can give one fit, as with a spline's df. A key goes on until the fit changes.
    if (nudge && bounds?.value === nudge.from && stepOn(nudge.direction)) return send();
    nudge = null;

    range.disabled = !bounds || bounds.high <= bounds.low;
    marks.replaceChildren();
    if (bounds) {
      limits = bounds;
      const { low, high, step } = spec.log ? { low: 0, high: LOG_STOPS, step: 1 } : bounds;
      Object.assign(range, { min: low, max: high, step });
      range.value = String(spec.log ? shareOf(bounds.value) * LOG_STOPS : bounds.value);
      for (const [label, value] of bounds.marks) {
        const mark = html("span", { className: "mark", title: label });
        mark.style.setProperty("--share", String(shareOf(value)));
        marks.append(mark);
      }
    }
    fillTrack(range);
  }

  const node = html(
    "div",
    {},
    html("div", { className: "head" }, nameOf(spec), sweep, box, unit),
    html("div", { className: "track" }, range, marks),
    html("div", { className: "rules" }, ...rules, ...stepping),
  );
  return { node, update };
};
