// The side panel. `specs` says which controls there are, and `states` where each one stands.

const name = (spec) => h("span", { className: "name" }, spec.label);
const option = ([value, label]) => h("option", { value }, label);

function menu(spec, set) {
  const select = h("select", { onchange: () => set(select.value) }, ...spec.options.map(option));
  return {
    node: h("label", {}, name(spec), select),
    update: (state, waiting) => waiting || (select.value = state.text),
  };
}

function segments(spec, set) {
  const radios = spec.options.map(([value]) =>
    h("input", { type: "radio", name: spec.name, value, onchange: () => set(value) }),
  );
  const labels = radios.map((radio, index) => h("label", {}, radio, spec.options[index][1]));
  const group = h("div", { className: "segments", role: "radiogroup", "aria-label": spec.label }, ...labels);
  return {
    node: h("div", {}, name(spec), group),
    update(state, waiting) {
      if (!waiting) for (const radio of radios) radio.checked = radio.value === state.text;
    },
  };
}

function flag(spec, set) {
  const box = h("input", { type: "checkbox", onchange: () => set(String(box.checked)) });
  return {
    node: h("div", {}, h("label", { className: "tick" }, box, spec.label)),
    update: (state, waiting) => waiting || (box.checked = state.text === "true"),
  };
}

function box(spec, set) {
  const input = h("input", { type: "text", className: "bare", placeholder: spec.placeholder ?? "None", onchange: () => set(input.value) });
  return {
    node: h("label", {}, name(spec), input),
    update: (state, waiting) => waiting || (input.value = state.text),
  };
}

function checklist(spec, set) {
  const send = () => set("", ...boxes.filter((box) => box.checked).map((box) => box.value));
  const boxes = spec.options.map(([value]) => h("input", { type: "checkbox", value, onchange: send }));
  const every = (label, checked) => {
    const onclick = () => (boxes.forEach((box) => (box.checked = checked)), send());
    return h("button", { className: "plain", onclick }, label);
  };
  const list = h(
    "div",
    { className: "checklist", role: "group", "aria-label": spec.label },
    ...spec.options.map(([title, label], index) =>
      h("label", { className: "tick", title }, boxes[index], h("span", {}, label)),
    ),
  );
  const longest = Math.max(0, ...boxes.map((box) => box.value.length));
  list.style.setProperty("--item", `${Math.max(22 + 7.5 * longest, 42)}px`);
  const head = h("div", { className: "head" }, name(spec), every("All", true), every("Clear", false));
  return {
    node: h("div", {}, head, list),
    update(state, waiting) {
      const chosen = new Set(state.chosen);
      if (!waiting) for (const box of boxes) box.checked = chosen.has(box.value);
    },
  };
}

function seed(spec, set) {
  let current = 0;
  const box = h("input", { type: "text", "aria-label": "Seed", onchange: () => set(box.value) });
  const next = h("button", { className: "button", onclick: () => set(String(++current)) }, "New sample");
  const label = h("span", { className: "hint" }, "Seed");
  label.style.marginLeft = "auto";
  return {
    node: h("div", {}, h("div", { className: "head" }, next, label, box)),
    update: (state, waiting) => waiting || (box.value = current = Number(state.text)),
  };
}

function data(spec, set) {
  const groups = spec.groups.map(([label, options]) => h("optgroup", { label }, ...options.map(option)));
  const select = h("select", { "aria-label": spec.label, onchange: () => set(select.value) }, ...groups);
  const open = h("button", { className: "plain", title: "Or drop one on the page, or paste a table.", onclick: chooseFile }, "Open a file…");
  const about = h("p", { className: "hint" });
  return {
    node: h("div", {}, h("div", { className: "head" }, name(spec), open), select, about),
    update(state, waiting) {
      if (!waiting) select.value = state.text;
      about.textContent = state.about;
    },
  };
}

function steps(spec) {
  const list = h("ul", { className: "steps" });
  const hint = h("p", { className: "hint" }, "None yet. At the head of a column, change its type, filter the rows, declare a missing code or take a log.");
  const item = ([words, name, text]) => {
    const onclick = () => ask({ kind: "remove", name, text });
    return h("li", {}, words, h("button", { className: "plain", "aria-label": `Undo: ${words}`, onclick }, "×"));
  };
  let shown = "";
  return {
    node: h("div", {}, name(spec), list, hint),
    update(state) {
      hint.hidden = state.steps.length > 0;
      if (shown !== (shown = JSON.stringify(state))) list.replaceChildren(...state.steps.map(item));
    },
  };
}

const KINDS = { steps, slider, menu, segments, flag, box, mixture, checklist, seed, data };

function controlPanel() {
  const sections = { main: h("section"), data: h("section"), more: h("section") };
  const more = h("details", {}, h("summary", {}, "More settings"), sections.more);
  let controls = new Map();
  let unfolded = false;

  function build(spec) {
    const set = (...texts) => ask({ kind: "set", lab: screen.parts.lab, name: spec.name, texts });
    const control = KINDS[spec.kind](spec, set);
    control.node.className = spec.half ? "control half" : "control";
    control.node.title = spec.help ?? "";
    control.node.dataset.setting = spec.name;
    return { ...control, spec };
  }

  // A control whose spec is unchanged stays in place, and so keeps its focus and its drag.
  function arrange() {
    const before = controls;
    controls = new Map();
    for (const spec of screen.parts.specs) {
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

  // While requests are under way, the hand is ahead of the server and is not pulled back.
  function update() {
    const waiting = document.body.hasAttribute("data-waiting");
    for (const { spec, update } of controls.values()) {
      update(screen.parts.states[spec.name], waiting);
      if (spec.section === "more" && screen.parts.states[spec.name].unfold && !unfolded && !screen.parts.lesson?.name) {
        more.open = unfolded = true;
      }
    }
  }

  document.addEventListener("smoothlab:idle", update);
  addEventListener("pointerup", update);
  follow("specs", arrange);
  follow("states", update);
  return [sections.main, sections.data, more];
}
