// Stands at the head of the scripts.

// What the server has said to show, by name.
const screen = (window.smoothlab ??= { parts: { working: {} }, followers: {} });

// Strings among the children become text nodes, so a user's text never turns into markup.
function h(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

// Hands a request to the courier, which alone talks to the server.
function ask(request) {
  document.dispatchEvent(new CustomEvent("smoothlab:ask", { detail: request }));
}

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// A button for one of the server's offers: a label, and the request that it makes.
const offer = ([label, request]) => h("button", { className: "button", onclick: () => ask(request) }, label);

const chooseFile = () => document.querySelector("[type=file]").click();

// Draws a part now, and again whenever it changes. A part has one follower.
function follow(name, draw) {
  screen.followers[name] = draw;
  if (name in screen.parts) draw(screen.parts[name]);
}

// Replaces a node's children, and gives the focus back to the control that stands for the same.
function refill(node, ...children) {
  const keyOf = (control) => control?.dataset.key ?? control?.value;
  const focused = keyOf(node.querySelector(":is(button, select):focus"));
  node.replaceChildren(...children);
  if (focused) [...node.querySelectorAll("button, select")].find((each) => keyOf(each) === focused)?.focus();
}

// Bokeh's view of the plot with this name.
const figureNamed = (name) => Bokeh.index.query_one((view) => view.frame && view.model.name === name);
