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

const DIGITS = /\d+/g;

/**
 * Gives an element this text if only its digits differ, and returns whether it did. The element keeps its nodes,
 * such as the glossary's marks, so the browser has no styles to compute again.
 * @type {(element: Element, text: string) => boolean}
 */
export function renumber(element, text) {
  if (element.textContent.replace(DIGITS, "0") !== text.replace(DIGITS, "0")) return false;
  const [numbers, walker] = [[...(text.match(DIGITS) ?? [])], document.createTreeWalker(element, NodeFilter.SHOW_TEXT)];
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const data = node.data.replace(DIGITS, () => numbers.shift() ?? "");
    if (data !== node.data) node.data = data;
  }
  return true;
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
