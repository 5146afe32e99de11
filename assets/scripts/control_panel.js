// The side panel. The part `specs` says which controls there are, and `states` where each one stands.

/** @import { Control, ControlBuilder, ControlKind, ControlSpec, Parts } from "./messages" */
import { area, box, checklist, data, flag, menu, seed, segments } from "./controls.js";
import { html } from "./dom.js";
import { entries } from "./entries.js";
import { on } from "./events.js";
import { factors } from "./factors.js";
import { mixture } from "./mixture.js";
import { changeSetting, isWaiting } from "./requests.js";
import { slider } from "./slider.js";
import { parts, watch } from "./state.js";
import { steps } from "./step_list.js";
import { isSame } from "./utilities.js";

/** @type {{ [Kind in ControlKind]: ControlBuilder<Kind> }} */
const BUILDERS = { area, box, checklist, data, entries, factors, flag, menu, mixture, seed, segments, slider, steps };

/**
 * @template {ControlKind} Kind
 * @param {ControlSpec<Kind>} spec
 */
function build(spec) {
  /** @type {ControlBuilder<Kind>} */
  const builder = BUILDERS[spec.kind];
  const control = builder(spec, (...texts) => changeSetting(spec.name, ...texts));
  control.node.className = spec.half ? "control half" : "control";
  control.node.title = spec.help ?? "";
  control.node.dataset.setting = spec.name;
  if (spec.is_read_only)
    for (const input of control.node.querySelectorAll("input")) input.readOnly = input.type === "text";
  return { ...control, spec };
}

export function controlPanel() {
  const sections = { main: html("section"), data: html("section"), more: html("section") };
  const more = html("details", {}, html("summary", {}, "More settings"), sections.more);
  /** @type {Map<string, Control & { spec: ControlSpec }>} */
  let controls = new Map();
  let hasUnfolded = false;
  /** @type {Parts["states"]} */
  let shownStates = {};

  // A control whose spec is unchanged stays in place, and so keeps its focus and its drag.
  function arrange() {
    const before = controls;
    controls = new Map();
    for (const spec of parts.specs) {
      const key = JSON.stringify(spec);
      controls.set(key, before.get(key) ?? build(spec));
    }
    for (const [key, control] of before) if (!controls.has(key)) control.node.remove();
    const placed = { main: 0, data: 0, more: 0 };
    for (const { node, spec } of controls.values()) {
      const section = sections[spec.section];
      const there = section.children[placed[spec.section]++];
      if (there !== node) section.insertBefore(node, there ?? null);
    }
    more.hidden = placed.more === 0;
    update();
  }

  /** @param {Parts["states"]} [before] A control whose state is the same as here is left alone. */
  function update(before) {
    for (const { spec, update } of controls.values()) {
      const state = parts.states[spec.name];
      if (before && isSame(state, before[spec.name])) continue;
      update(state, isWaiting());
      if (spec.section === "more" && state.unfold && !hasUnfolded && !parts.lesson?.name)
        more.open = hasUnfolded = true;
    }
  }

  on("idle", () => update());
  addEventListener("pointerup", () => update());
  watch("specs", arrange);
  watch("states", (states) => {
    update(shownStates);
    shownStates = states;
  });
  return [sections.main, sections.data, more];
}
