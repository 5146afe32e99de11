// A menu whose chosen text can wrap. A <select> would cut it, so the <select> lies unseen over a copy of the text.

import { html } from "./dom.js";

/**
 * @param {string} label
 * @param {HTMLElement[]} options
 * @param {(value: string) => void} onchange
 */
export function dropDown(label, options, onchange) {
  const select = html("select", { "aria-label": label }, ...options);
  const text = html("span", { ariaHidden: "true" });
  /** @param {string} value */
  function show(value) {
    select.value = value;
    const chosen = select.selectedOptions[0]?.label ?? "";
    if (text.textContent !== chosen) text.textContent = chosen;
  }
  select.onchange = () => {
    show(select.value);
    onchange(select.value);
  };
  return { node: html("span", { className: "drop-down" }, text, select), show };
}
