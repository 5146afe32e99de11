// The plots with their captions and legends, tables of results, or the refusal in their place.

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
    h("thead", {}, h("tr", {}, ...header.map((text) => (text ? h("th", { scope: "col" }, text) : h("td"))))),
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
  return tabs.length ? [h("div", { role: "tablist", className: "scrolls", "aria-label": "Views" }, ...tabs.map(tab))] : [];
}

// On a phone the tabs scroll sideways.
function centre(tab) {
  tab?.parentElement.scrollTo(tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2, 0);
}

// A table keeps its scroll through a change, unless another of its rows gets picked.
function sheet({ name, picked }, parent) {
  const title = h("h2");
  const body = h("div", { className: "sheet scrolls", tabIndex: 0 });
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

// `fit` is given each plot's frame as it is made. `others` take the cards' place on another page.
function showBoard(host, fit = () => {}, ...others) {
  const lead = h("div", { className: "lead" });
  const plots = new Map();
  const sheets = new Map();
  const cards = h("div", { className: "cards" });
  const refusal = h("div", { className: "refusal", role: "alert", hidden: true });
  const board = h("div", { className: "stage" }, lead, cards, ...others, refusal);

  follow("heading", (heading) => {
    const [key, title] = heading.back ?? [];
    board.classList.toggle("on-data", Boolean(key));
    const back = key ? [offer([`Back to ${title}`, { kind: "lab", key }])] : [];
    refill(lead, h("h1", {}, heading.title), ...tabs(heading), h("p", {}, heading.lead), ...back);
    requestAnimationFrame(() => centre(lead.querySelector("[aria-selected=true]")));
  });
  follow("grid", (grid) => cards.style.setProperty("--layout", grid));
  function plotNamed(name) {
    const frame = h("div", { className: "frame", role: "group", "aria-roledescription": "plot" });
    const node = h("figure", { "data-plot": name }, h("figcaption"), frame);
    node.style.setProperty("--area", name);
    fit(frame, () => screen.parts.captions.find((caption) => caption.name === name));
    return plots.set(name, node).get(name);
  }
  follow("captions", (captions) => {
    for (const [name, node] of plots) if (!captions.some((each) => each.name === name)) (plots.delete(name), node.remove());
    captions.forEach(({ name, title, keys, square, names }, index) => {
      const node = plots.get(name) ?? plotNamed(name);
      if (cards.children[index] !== node) cards.insertBefore(node, cards.children[index] ?? null);
      const legend = keys.map((key) => h("span", { className: "key" }, swatch(key), key.label));
      node.firstChild.replaceChildren(h("h2", {}, title), h("div", { className: "legend" }, ...legend));
      node.lastChild.classList.toggle("square", square);
      node.style.setProperty("--names", names ?? 0);
    });
  });
  follow("descriptions", (descriptions) => screen.parts.captions.forEach(({ name }, index) => (plots.get(name).lastChild.ariaLabel = descriptions[index])));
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
  follow("refusal", ({ message, wants_file, answers, lines }) => {
    board.classList.toggle("refused", Boolean(message));
    refusal.hidden = !message;
    const button = (label, onclick) => h("button", { className: "button", onclick }, label);
    const ways = answers?.map(offer) ?? [button("Back to this lab’s example", () => ask({ kind: "afresh" }))];
    refusal.classList.toggle("question", Boolean(answers));
    if (wants_file) ways.unshift(button("Open the file…", chooseFile));
    refusal.replaceChildren(...(message ? [h("p", {}, message), h("div", {}, ...ways), ...(lines?.length ? [firstLines(lines)] : [])] : []));
  });
  host.append(board);
  showFigures((name) => plots.get(name).lastChild);
}
