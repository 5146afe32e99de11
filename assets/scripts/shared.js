// Stands at the head of both components' scripts.

// What the server has said to show, by name.
const screen = (window.smoothlab ??= { parts: {}, followers: {} });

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

function chooseFile() {
  document.dispatchEvent(new CustomEvent("smoothlab:choose-file"));
}

// Draws a part now, and again whenever it changes. A part has one follower: the latest.
function follow(name, draw) {
  screen.followers[name] = draw;
  if (name in screen.parts) draw(screen.parts[name]);
}
