// The plots with their captions and legends, tables of results, or the refusal in their place.

function swatch({ shape, colour, width, dash, opacity }) {
  const svg = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  const stroke = { stroke: colour, "stroke-width": width, "stroke-dasharray": dash };
  const solid = (d) => ["path", { d, fill: colour, opacity }];
  const shapes = {
    line: ["path", { d: "M0 6H22", opacity, ...stroke }],
    rule: ["path", { d: "M17 0V12", ...stroke }],
    circle: ["circle", { cx: 17, cy: 6, r: 3.5, fill: colour, opacity }],
    ring: ["circle", { cx: 16, cy: 6, r: 4.2, fill: "none", ...stroke }],
    triangle: solid("M17 2L21.5 10H12.5Z"),
    inverted_triangle: solid("M17 10L21.5 2H12.5Z"),
    square: solid("M13.5 2.5h7v7h-7Z"),
    diamond: solid("M17 1L21 6L17 11L13 6Z"),
    area: ["rect", { x: 10, y: 1, width: 12, height: 10, fill: colour, opacity }],
  };
  const picture = svg("svg", { viewBox: "0 0 22 12", "aria-hidden": true });
  picture.append(svg(...shapes[shape]));
  return picture;
}

const set = (name, text) => ask({ kind: "set", lab: screen.parts.lab, name, texts: [text] });

function table({ header, rows, footer, setting, picks, picked }) {
  function row([[first, , hint, colour], ...rest], pick) {
    const dot = colour ? [swatch({ shape: "circle", colour, opacity: 1 })] : [];
    const label = pick ? h("button", { ariaPressed: pick === picked, value: pick }, first) : first;
    return h(
      "tr",
      pick ? { onclick: () => set(setting, pick) } : {},
      h("th", { scope: "row", title: hint }, ...dot, label),
      ...rest.map(([text, tone]) => h("td", { className: tone }, text)),
    );
  }
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...header.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...rows.map((cells, index) => row(cells, picks[index]))),
    h("tfoot", {}, ...footer.map((cells) => row(cells))),
  );
}

// A closed view's tab can still be pressed, and is then answered with what the view needs.
function tabs({ setting, shown, tabs }) {
  const tab = ([view, title, need]) =>
    h(
      "button",
      { role: "tab", value: view, title: need, ariaSelected: view === shown, className: need ? "closed" : "", onclick: () => set(setting, view) },
      title,
    );
  return tabs.length ? [h("div", { role: "tablist", "aria-label": "Views" }, ...tabs.map(tab))] : [];
}

// Replaces a node's children, and gives the focus back to the button that stands for the same.
function refill(node, ...children) {
  const focused = node.querySelector("button:focus")?.value;
  node.replaceChildren(...children);
  [...node.querySelectorAll("button")].find(({ value }) => value === focused)?.focus();
}

// A table keeps its scroll through a change, unless another of its rows gets picked.
function sheet({ name, picked }, parent) {
  const title = h("h2");
  const body = h("div", { className: "sheet", tabIndex: 0 });
  const node = parent.appendChild(h("figure", { "data-sheet": name }, h("figcaption", {}, title), body));
  node.style.setProperty("--area", name);
  function update(content) {
    title.textContent = content.title;
    refill(body, table(content));
    if (content.picked !== picked) body.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
    picked = content.picked;
  }
  return { node, update };
}

// Panel calls this again whenever the figures are replaced.
export function render({ model }) {
  const lead = h("div", { className: "lead" });
  const frames = model.get_child("figures").map((figure) => h("div", { role: "img" }, figure));
  const plots = frames.map((frame) => h("figure", {}, h("figcaption"), frame));
  const sheets = new Map();
  const cards = h("div", { className: "cards" }, ...plots);
  const refusal = h("div", { className: "refusal", role: "alert" });
  const board = h("div", { className: "stage" }, lead, cards, refusal);

  follow("heading", (heading) => refill(lead, h("h1", {}, heading.title), ...tabs(heading), h("p", {}, heading.lead)));
  follow("grid", (grid) => cards.style.setProperty("--layout", grid));
  follow("captions", (captions) => {
    captions.slice(0, plots.length).forEach(({ name, title, keys, square, description }, index) => {
      const legend = keys.map((key) => h("span", { className: "key" }, swatch(key), key.label));
      plots[index].firstChild.replaceChildren(h("h2", {}, title), ...legend);
      plots[index].dataset.plot = name;
      plots[index].style.setProperty("--area", name);
      frames[index].className = square ? "frame square" : "frame";
      frames[index].ariaLabel = description;
    });
  });
  follow("sheets", (contents) => {
    for (const [name, { node }] of sheets) {
      if (contents.some((content) => content.name === name)) continue;
      sheets.delete(name);
      node.remove();
    }
    for (const content of contents) {
      if (!sheets.has(content.name)) sheets.set(content.name, sheet(content, cards));
      sheets.get(content.name).update(content);
    }
  });
  follow("refusal", ({ message, wants_file }) => {
    board.classList.toggle("refused", Boolean(message));
    refusal.hidden = !message;
    const button = (label, onclick) => h("button", { className: "button", onclick }, label);
    const ways = [button("Back to this lab’s example", () => ask({ kind: "afresh" }))];
    if (wants_file) ways.unshift(button("Open the file…", chooseFile));
    refusal.replaceChildren(...(message ? [h("p", {}, message), h("div", {}, ...ways)] : []));
  });
  return board;
}
