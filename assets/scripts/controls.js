// The simple kinds of control, and the pieces that they share with sliders.

/** @import { ControlBuilder, Option } from "./messages" */
import { html } from "./dom.js";
import { dropDown } from "./drop_down.js";
import { chooseFile } from "./requests.js";
import { usualLength } from "./utilities.js";

/** @param {{ label: string }} spec */
export const nameOf = ({ label }) => html("span", { className: "name" }, label);

/** @param {Option} option */
const option = ([value, label]) => html("option", { value }, label);

/**
 * The box beside a slider. The server's value does not replace what the visitor is typing.
 * @param {string} label
 * @param {(text: string) => void} onchange
 */
export function numberBox(label, onchange) {
  const box = html("input", { type: "text", "aria-label": `${label}, typed`, spellcheck: false });
  let isTyping = false;
  box.oninput = () => (isTyping = true);
  box.onblur = () => (isTyping = false);
  box.onchange = () => {
    isTyping = false;
    onchange(box.value);
  };
  return { box, isTyping: () => isTyping };
}

/**
 * How far along its track a slider stands, from 0 to 1.
 * @param {HTMLInputElement} range
 */
export const shareOfTrack = ({ min, max, valueAsNumber }) =>
  (valueAsNumber - Number(min)) / (Number(max) - Number(min) || Infinity);

/**
 * Colours a slider's track up to its value.
 * @param {HTMLInputElement} range
 */
export const fillTrack = (range) => range.style.setProperty("--filled", `${100 * shareOfTrack(range)}%`);

/**
 * The buttons that tick or clear every box of a list.
 * @type {(boxes: HTMLInputElement[], onchange: () => void) => HTMLElement[]}
 */
export function allAndClear(boxes, onchange) {
  return ["All", "Clear"].map((label) => {
    function onclick() {
      for (const box of boxes) box.checked = label === "All";
      onchange();
    }
    return html("button", { className: "plain", type: "button", onclick }, label);
  });
}

/** @param {HTMLInputElement[]} boxes */
export const tickedValues = (boxes) => boxes.filter((box) => box.checked).map((box) => box.value);

/** @type {ControlBuilder<"menu">} */
export const menu = (spec, set) => {
  const { node, show } = dropDown(spec.label, spec.options.map(option), set);
  return {
    node: html("label", {}, nameOf(spec), node),
    update(state, waiting) {
      if (!waiting) show(state.text);
    },
  };
};

/** @type {ControlBuilder<"segments">} */
export const segments = (spec, set) => {
  const radios = spec.options.map(([value]) =>
    html("input", { type: "radio", name: spec.name, value, onchange: () => set(value) }),
  );
  const labels = radios.map((radio, index) => html("label", {}, radio, spec.options[index][1]));
  const group = html("div", { className: "segments", role: "radiogroup", "aria-label": spec.label }, ...labels);
  return {
    node: html("div", {}, nameOf(spec), group),
    update(state, waiting) {
      if (!waiting) for (const radio of radios) radio.checked = radio.value === state.text;
    },
  };
};

/** @type {ControlBuilder<"flag">} */
export const flag = (spec, set) => {
  const input = html("input", { type: "checkbox" });
  input.onchange = () => set(String(input.checked));
  return {
    node: html("div", {}, html("label", { className: "tick" }, input, spec.label)),
    update(state, waiting) {
      if (!waiting) input.checked = state.text === "true";
    },
  };
};

/** @type {ControlBuilder<"box">} */
export const box = (spec, set) => {
  const input = html("input", { type: "text", className: "bare", placeholder: spec.placeholder ?? "None" });
  input.onchange = () => set(input.value);
  return {
    node: html("label", {}, nameOf(spec), input),
    update(state, waiting) {
      if (!waiting) input.value = state.text;
    },
  };
};

/** @type {ControlBuilder<"area">} */
export const area = (spec, set) => {
  const input = html("textarea", { rows: 6, wrap: "off", spellcheck: false, "aria-label": spec.label });
  input.onchange = () => set(input.value);
  // Leaving the box sends its text. Safari gives a button no focus, so the button leaves the box itself.
  const apply = html("button", { className: "plain", type: "button", onclick: () => input.blur() }, "Apply");
  return {
    node: html("div", {}, html("div", { className: "head" }, nameOf(spec), apply), input),
    update(state, waiting) {
      if (!waiting && document.activeElement !== input) input.value = state.text;
    },
  };
};

/** @type {ControlBuilder<"checklist">} */
export const checklist = (spec, set) => {
  const send = () => set("", ...tickedValues(boxes));
  /** @type {HTMLInputElement[]} */
  const boxes = spec.options.map(([value]) => html("input", { type: "checkbox", value, onchange: send }));
  const list = html(
    "div",
    { className: "checklist", role: "group", "aria-label": spec.label },
    ...spec.options.map(([title, label], index) =>
      html("label", { className: "tick", title }, boxes[index], html("span", {}, label)),
    ),
  );
  // A few very long names take a whole line each, so that they do not force the others into one column.
  const lengths = spec.options.map(([value]) => value.length);
  const most = 1.5 * usualLength(spec.options.map(([value]) => value));
  lengths.forEach((length, index) => list.children[index].classList.toggle("wide", length > most));
  const longest = Math.max(0, ...lengths.filter((length) => length <= most));
  list.style.setProperty("--item", `${Math.max(24 + 8 * longest, 42)}px`);
  return {
    node: html("div", {}, html("div", { className: "head" }, nameOf(spec), ...allAndClear(boxes, send)), list),
    update(state, waiting) {
      const chosen = new Set(state.chosen);
      if (waiting) return;
      const wasEmpty = !boxes.some((box) => box.checked);
      for (const box of boxes) box.checked = chosen.has(box.value);
      // New columns come last, so a long list could open with none of its ticks in sight.
      const first = wasEmpty && boxes.find((box) => box.checked)?.getBoundingClientRect();
      const frame = first && list.getBoundingClientRect();
      if (frame && first.bottom > frame.bottom) list.scrollTop += first.top - frame.top - 8;
    },
  };
};

/** @type {ControlBuilder<"seed">} */
export const seed = (_, set) => {
  let current = 0;
  const input = html("input", { type: "text", "aria-label": "Seed" });
  input.onchange = () => set(input.value);
  const next = html("button", { className: "button", onclick: () => set(String(++current)) }, "New sample");
  const label = html("span", { className: "hint" }, "Seed");
  label.style.marginLeft = "auto";
  return {
    node: html("div", {}, html("div", { className: "head" }, next, label, input)),
    update(state, waiting) {
      if (waiting) return;
      current = Number(state.text);
      input.value = String(current);
    },
  };
};

/** @type {ControlBuilder<"data">} */
export const data = (spec, set) => {
  const groups = spec.groups.map(([label, options]) => html("optgroup", { label }, ...options.map(option)));
  const { node, show } = dropDown(spec.label, groups, set);
  const title = "You can also drop a file on the page, or paste a table.";
  const open = html("button", { className: "plain", title, onclick: chooseFile }, "Open a file…");
  const about = html("p", { className: "hint" });
  return {
    node: html("div", {}, html("div", { className: "head" }, nameOf(spec), open), node, about),
    update(state, waiting) {
      if (!waiting) show(state.text);
      about.textContent = state.about;
    },
  };
};
