// A slider with a box to type in, marks for the automatic choices, and a button for each rule.

/** @import { ControlBuilder, ControlStates, SliderRange } from "./messages" */
import { fillTrack, nameOf, numberBox } from "./controls.js";
import { html } from "./dom.js";
import { emit } from "./events.js";
import { stepButtons, sweepButton } from "./playback.js";
import { grip, move } from "./slider_views.js";
import { clamp } from "./utilities.js";

const LOG_STOPS = 200;
/** @type {Record<string, number>} */
const KEY_DIRECTIONS = { ArrowRight: 1, ArrowUp: 1, PageUp: 1, ArrowLeft: -1, ArrowDown: -1, PageDown: -1 };

/** @param {number} number */
function decimalsOf(number) {
  const [digits, power] = number.toExponential().split("e");
  return clamp((digits.split(".")[1]?.length ?? 0) - Number(power), 0, 100);
}

/** @type {ControlBuilder<"slider">} */
export const slider = (spec, set) => {
  /**
   * The limits and the value that the server last gave. Until it gives any, the slider is disabled.
   * @type {SliderRange}
   */
  let limits = { low: 0, high: 0, step: 1, value: 0, marks: [] };
  let [isHeld, isKeyed] = [false, false];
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
  const sweep = sweeps ? sweepButton(range, spec.label, send, hold) : "";

  /** @param {number} value */
  function shareOf(value) {
    const along = spec.log ? Math.log : Number;
    return clamp((along(value) - along(limits.low)) / (along(limits.high) - along(limits.low)) || 0, 0, 1);
  }

  const stopNow = () => Math.round((range.valueAsNumber - Number(range.min)) / Number(range.step));
  const valueNow = () => valueAt(stopNow());

  /**
   * dashboard/page/slider_positions.py lists the same values.
   * @param {number} stop
   */
  function valueAt(stop) {
    const { low, high, step } = limits;
    if (!spec.log) return Number((low + stop * step).toFixed(Math.max(decimalsOf(low), decimalsOf(step))));
    const value = clamp(Number((low * (high / low) ** (stop / LOG_STOPS)).toPrecision(3)), low, high);
    return spec.whole ? Math.round(value) : value;
  }

  /** @type {import("./slider_views.js").Hand} */
  const hand = {
    name: spec.name,
    valueAt,
    stop: stopNow,
    lastStop: () => Math.floor((Number(range.max) - Number(range.min)) / Number(range.step) + 1e-6),
    isOn: () => range.isConnected && (isHeld || isKeyed),
  };

  /** @param {boolean} holds */
  function hold(holds) {
    isHeld = holds;
    if (holds) grip(hand);
    else emit("release");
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
    move(hand, () => set(String(valueNow())));
  }

  range.oninput = send;
  range.onkeydown = ({ key }) => {
    nudge = key in KEY_DIRECTIONS ? { direction: KEY_DIRECTIONS[key], from: limits.value } : null;
    isKeyed = nudge !== null;
    if (isKeyed) grip(hand);
  };
  range.onkeyup = () => emit("release");
  range.onblur = () => ([nudge, isKeyed] = [null, false]);
  range.onpointerdown = () => {
    [nudge, isKeyed] = [null, false];
    if (!range.disabled) hold(true);
  };
  range.onpointerup = range.onpointercancel = () => hold(false);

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
