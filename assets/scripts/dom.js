// Helpers that make and find elements.

/**
 * An element's own properties, and attributes such as "aria-label".
 * @template {HTMLElement} Node
 * @typedef {Partial<Omit<Node, "style">> & Record<`${string}-${string}`, string>} Properties
 */

/**
 * Makes an HTML element. Strings among the children become text nodes, so a user's text never turns into markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 */
export function html(tag, properties, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-") || name === "role") node.setAttribute(name, String(value));
    else Reflect.set(node, name, value);
  }
  node.append(...children);
  return node;
}

/**
 * Makes an SVG element.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, unknown>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Finds an element that the page's template must have.
 * @template {HTMLElement} [Found=HTMLElement]
 * @param {string} selector
 * @param {new () => Found} [type]
 * @returns {Found}
 */
export function find(selector, type) {
  const node = document.querySelector(selector);
  if (!(node instanceof (type ?? HTMLElement))) throw new Error(`The page has no ${selector}.`);
  return /** @type {Found} */ (node);
}

/**
 * Replaces a node's children, and gives the focus back to the new control that has the same key or value.
 * @param {HTMLElement} node
 * @param {...(Node | string)} children
 */
export function refill(node, ...children) {
  const controls = () => [...node.querySelectorAll("button"), ...node.querySelectorAll("select")];
  /** @param {HTMLButtonElement | HTMLSelectElement} [control] */
  const keyOf = (control) => control?.dataset.key ?? control?.value;
  const focused = keyOf(controls().find((control) => control.matches(":focus")));
  node.replaceChildren(...children);
  const successor = focused && controls().find((control) => keyOf(control) === focused);
  if (successor) successor.focus();
}
