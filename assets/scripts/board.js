// The plots with their captions and legends, a table of results, or the refusal in their place.

function swatch({ shape, colour, width, dash, opacity }) {
  const svg = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  const stroke = { stroke: colour, "stroke-width": width, "stroke-dasharray": dash };
  const shapes = {
    line: ["path", { d: "M0 6H22", ...stroke }],
    rule: ["path", { d: "M17 0V12", ...stroke }],
    point: ["circle", { cx: 17, cy: 6, r: 3.5, fill: colour, opacity }],
    area: ["rect", { x: 10, y: 1, width: 12, height: 10, fill: colour, opacity }],
  };
  const picture = svg("svg", { viewBox: "0 0 22 12", "aria-hidden": true });
  picture.append(svg(...shapes[shape]));
  return picture;
}

function table({ header, rows, footer }) {
  const row = ([[first, , hint], ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row", title: hint }, first),
      ...rest.map(([text, tone]) => h("td", { className: tone }, text)),
    );
  return h(
    "table",
    {},
    h("thead", {}, h("tr", {}, ...header.map((text) => h("th", { scope: "col" }, text)))),
    h("tbody", {}, ...rows.map(row)),
    h("tfoot", {}, ...footer.map(row)),
  );
}

// Panel calls this again whenever the figures are replaced.
export function render({ model }) {
  const lead = h("div", { className: "lead" });
  const frames = model.get_child("figures").map((figure) => h("div", { role: "img" }, figure));
  const plots = frames.map((frame) => h("figure", {}, h("figcaption"), frame));
  const sheetBody = h("div", { className: "sheet", tabIndex: 0 });
  const sheetTitle = h("h2");
  const sheet = h("figure", {}, h("figcaption", {}, sheetTitle), sheetBody);
  sheet.hidden = true;
  const cards = h("div", { className: "cards" }, ...plots, sheet);
  const refusal = h("div", { className: "refusal", role: "alert" });
  const board = h("div", { className: "stage" }, lead, cards, refusal);

  follow("heading", (heading) => lead.replaceChildren(h("h1", {}, heading.title), heading.lead));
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
  follow("sheet", (content) => {
    sheet.hidden = !content.name;
    if (sheet.hidden) return;
    sheet.style.setProperty("--area", content.name);
    sheetTitle.textContent = content.title;
    sheetBody.replaceChildren(table(content));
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
