// The control of a list that is edited one entry at a time, such as the names of factors, and the editors in tables.

/** @import { ColumnEditor, ControlBuilder, NameBox } from "./messages" */
import { html, refill } from "./dom.js";
import { dropDown } from "./drop_down.js";
import { ask } from "./requests.js";
import { parts } from "./state.js";

/** @type {(name: string, action: string, key: string, text?: string) => void} */
const edit = (name, action, key, text = "") => ask({ kind: "edit", lab: parts.lab, name, action, key, text });

/** @param {string} setting */
function nameBox(setting) {
  const label = html("span", { className: "hint" });
  const input = html("input", { type: "text", className: "bare", spellcheck: false, enterKeyHint: "done" });
  const flip = html("button", { className: "button", type: "button" }, "Flip");
  flip.title = "Multiplies the loadings and the scores of this factor by −1.";
  let key = "";
  // The results can change while a name is being typed. The name is for what the box stood for at first.
  let typedFor = "";
  input.oninput = () => (typedFor ||= key);
  input.onblur = () => (typedFor = "");
  input.onchange = () => {
    edit(setting, "name", typedFor || key, input.value);
    typedFor = "";
  };
  flip.onclick = () => {
    input.blur(); // Safari gives a button no focus, and the typed name must be sent first
    edit(setting, "flip", key);
  };
  /** @type {(box: NameBox, waiting: boolean) => void} */
  function update([newKey, title, name, placeholder, isFlipped], waiting) {
    key = newKey;
    label.textContent = title;
    input.placeholder = placeholder;
    input.setAttribute("aria-label", `Name of ${title}`);
    flip.setAttribute("aria-label", `Flip ${title}`);
    flip.setAttribute("aria-pressed", String(isFlipped));
    if (!waiting && !typedFor) input.value = name;
  }
  return { node: html("div", {}, label, input, flip), update };
}

/** @type {ControlBuilder<"entries">} */
export const entries = (spec) => {
  const grid = html("div", { className: "name-boxes", role: "group", "aria-label": spec.label });
  const [list, hint] = [html("ul", { className: "steps" }), html("p", { className: "hint" })];
  /** @type {ReturnType<typeof nameBox>[]} */
  const boxes = [];
  let listed = "";
  return {
    node: html("div", {}, html("span", { className: "name" }, spec.label), grid, list, hint),
    update(state, waiting) {
      while (boxes.length > state.boxes.length) boxes.pop()?.node.remove();
      for (const [index, box] of state.boxes.entries()) {
        if (!boxes[index]) grid.append((boxes[index] = nameBox(spec.name)).node);
        boxes[index].update(box, waiting);
      }
      hint.textContent = state.hint;
      if (listed === JSON.stringify(state.removable)) return;
      listed = JSON.stringify(state.removable);
      const items = state.removable.map(([words, key]) => {
        const onclick = () => edit(spec.name, "remove", key);
        const remove = html("button", { className: "plain", "aria-label": `Remove: ${words}`, onclick }, "×");
        return html("li", {}, words, remove);
      });
      refill(list, ...items);
    },
  };
};

/**
 * A menu or a tick box for one cell of a table of results. A closed menu shows the cell's text, which may be shorter.
 * @type {(editor: ColumnEditor, row: number, heading: string, text: string) => HTMLElement | string}
 */
export function cellEditor([, setting, action, keys, values, options], row, heading, text) {
  const [key, value] = [keys[row], values[row]];
  if (value === null) return "";
  const label = `${heading}: ${key}`;
  if (!options.length) {
    const look = { className: "tick-box", role: "checkbox", "aria-checked": value, "aria-label": label };
    return html("button", { ...look, "data-key": label, onclick: () => edit(setting, action, key) });
  }
  const choices = options.map(([value, label]) => html("option", { value }, label));
  const { node, show } = dropDown(label, choices, (chosen) => edit(setting, action, key, chosen));
  node.querySelector("select")?.setAttribute("data-key", label);
  show(value);
  node.querySelector("span")?.replaceChildren(text);
  return node;
}
