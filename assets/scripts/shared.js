// Stands at the head of every component's script.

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

function follow(model, name, draw) {
  model.on(name, draw);
  draw();
}
