// A slider with a box to type in, marks for the automatic choices, and a button for each rule.

const LOG_STOPS = 200;
const KEY_DIRECTIONS = { ArrowRight: 1, ArrowUp: 1, PageUp: 1, ArrowLeft: -1, ArrowDown: -1, PageDown: -1 };

function slider(spec, set) {
  let dial = null;
  let held = false;
  // The key that was last pressed, with the value that it is meant to change.
  let nudge = null;
  const range = h("input", { type: "range", "aria-label": spec.label });
  const box = h("input", { type: "text", "aria-label": `${spec.label}, typed`, spellcheck: false });
  const unit = h("span", { className: "hint" });
  const marks = h("div");
  const rules = spec.rules.map(([rule, label]) =>
    h("button", { className: "button", value: rule, onclick: () => set(rule) }, label),
  );

  const process = spec.plays ? processButtons(set, () => dial) : [];
  const sweep = spec.section === "main" && !spec.plays ? [sweepButton(range, spec.label, (playing) => (held = playing))] : [];

  const shareOf = (value) => {
    const along = spec.log ? Math.log : Number;
    const share = (along(value) - along(dial.low)) / (along(dial.high) - along(dial.low));
    return Math.min(Math.max(share || 0, 0), 1);
  };
  const fill = () => {
    const share = (range.value - range.min) / (range.max - range.min || Infinity);
    range.style.setProperty("--filled", `${100 * share}%`);
  };

  const valueNow = () => {
    if (!spec.log) return range.valueAsNumber;
    const exact = dial.low * (dial.high / dial.low) ** (range.valueAsNumber / LOG_STOPS);
    const value = Math.min(Math.max(Number(exact.toPrecision(3)), dial.low), dial.high);
    return spec.whole ? Math.round(value) : value;
  };
  // One more stop in the key's direction. At the end of the track, it returns false.
  const goOn = () => {
    const before = range.value;
    range.stepUp(nudge.direction);
    return range.value !== before;
  };

  range.oninput = () => {
    while (nudge && valueNow() === nudge.from && goOn());
    fill();
    set(String(valueNow()));
  };
  range.onkeydown = ({ key }) => (nudge = key in KEY_DIRECTIONS ? { direction: KEY_DIRECTIONS[key], from: dial.value } : null);
  range.onblur = () => (nudge = null);
  range.onpointerdown = () => ([held, nudge] = [true, null]);
  range.onpointerup = range.onpointercancel = () => (held = false);
  box.oninput = () => (box.dataset.typing = "");
  box.onblur = () => delete box.dataset.typing;
  box.onchange = () => {
    delete box.dataset.typing;
    set(box.value);
  };

  function update(state, waiting) {
    if (!("typing" in box.dataset)) box.value = state.text;
    box.style.minWidth = `${Math.min(state.text.length, 23) + 2}ch`;
    range.ariaValueText = state.text;
    unit.textContent = state.unit;
    for (const button of rules) button.ariaPressed = button.value === state.rule;
    if (held || waiting) return;

    // Many stops can give one fit, as with a spline's df. A key goes on until the fit changes.
    if (nudge && state.dial?.value === nudge.from && goOn()) return range.oninput();
    nudge = null;

    dial = state.dial;
    range.disabled = !dial || dial.high <= dial.low;
    marks.replaceChildren();
    if (dial) {
      const { low, high, step } = spec.log ? { low: 0, high: LOG_STOPS, step: 1 } : dial;
      Object.assign(range, { min: low, max: high, step });
      range.value = spec.log ? shareOf(dial.value) * LOG_STOPS : dial.value;
      for (const [label, value] of dial.marks) {
        const mark = h("span", { className: "mark", title: label });
        mark.style.setProperty("--share", shareOf(value));
        marks.append(mark);
      }
    }
    fill();
  }

  const node = h(
    "div",
    {},
    h("div", { className: "head" }, h("span", { className: "name" }, spec.label), ...sweep, box, unit),
    h("div", { className: "track" }, range, marks),
    h("div", { className: "rules" }, ...rules, ...process),
  );
  return { node, update };
}
