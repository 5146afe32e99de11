// The data page's table. Each column is headed by its type, its histogram and what can be done to it.

const TYPES = { as_number: "Number", as_date: "Date", as_text: "Text" };
const SIGNS = { ">=": "≥", "<=": "≤", ">": ">", "<": "<", "=": "=", "!=": "≠" };

const addStep = (name, text) => ask({ kind: "add", name, texts: [text] });

function histogram({ bars, ends, title }) {
  const width = 100 / Math.max(bars.length, 4);
  const bar = (share, index) =>
    svg("rect", { x: index * width, y: 30 * (1 - share), width: 0.88 * width, height: 30 * share });
  const about = { viewBox: "0 0 100 30", preserveAspectRatio: "none", role: "img", "aria-label": `Histogram of ${title}` };
  return h("div", {}, svg("svg", about, ...bars.map(bar)), h("div", { className: "ends" }, ...ends.map((end) => h("span", {}, end))));
}

// Names and values are quoted as the server's conditions read them.
const inQuotes = (text) => `"${text.replaceAll('"', '""')}"`;
const asList = (texts) => texts.map((text) => (texts.length > 1 && /[|"]/.test(text) ? inQuotes(text) : text)).join("|");
const condition = (subject, sign, value) => `${/[<>=!"]/.test(subject) ? inQuotes(subject) : subject} ${sign} ${value}`;

function showForm(dialog, title, apply, ...parts) {
  const cancel = h("button", { className: "button", type: "button", onclick: () => dialog.close() }, "Cancel");
  const buttons = h("div", {}, h("button", { className: "button main" }, "Apply"), cancel);
  dialog.replaceChildren(h("form", { method: "dialog", onsubmit: apply }, h("h2", { id: "asking" }, title), ...parts, buttons));
  dialog.showModal();
}

function tickList(legend, words, ticked = [], onchange = () => {}) {
  const boxes = words.map((value) => h("input", { type: "checkbox", value, checked: ticked.includes(value), onchange }));
  const every = (label, checked) => {
    const onclick = () => (boxes.forEach((box) => (box.checked = checked)), onchange());
    return h("button", { className: "plain", type: "button", onclick }, label);
  };
  const node = h(
    "section",
    { className: "ticks", role: "group", "aria-label": legend },
    h("div", {}, h("span", {}, legend), every("All", true), every("Clear", false)),
    h("div", {}, ...boxes.map((box) => h("label", {}, box, box.value))),
  );
  return { node, chosen: () => boxes.filter((box) => box.checked).map((box) => box.value) };
}

function comparison(head, placeholder) {
  const signs = head.kind === "as_text" ? ["=", "!="] : Object.keys(SIGNS);
  const sign = h("select", { "aria-label": "Comparison" }, ...signs.map((value) => h("option", { value }, SIGNS[value])));
  const value = h("input", { type: "text", "aria-label": "Value", autofocus: true, placeholder: head.kind === "as_date" ? "2024-03-31" : placeholder });
  value.setAttribute("list", "levels");
  return [sign, value, h("datalist", { id: "levels" }, ...head.levels.map((level) => h("option", { value: level })))];
}

// Conditions are tested before the logarithm is taken, though the table shows the logarithms.
const logWarning = ({ name, is_logged }) => (is_logged ? h("p", { className: "warning" }, `Give a value of “${name}” itself, not of its logarithm.`) : "");

function askFilter(dialog, head) {
  const [sign, value, levels] = comparison(head, "");
  const groups = tickList("Groups", head.levels, [], () => {
    if (sign.value !== "!=") sign.value = "=";
    value.value = asList(groups.chosen());
  });
  showForm(
    dialog,
    "Keep only the rows where",
    () => addStep("where", condition(head.name, sign.value, value.value)),
    h("div", {}, h("b", {}, head.name), sign, value, levels),
    logWarning(head),
    ...(head.levels.length ? [groups.node] : []),
    h("p", {}, "With no value, ≠ keeps the rows that are not blank."),
  );
}

function askMissing(dialog, head, names) {
  const [sign, value, levels] = comparison(head, head.kind === "as_number" ? "-999" : "");
  sign.value = "=";
  value.required = true;
  const offered = names.includes(head.name) ? names : [head.name, ...names];
  const columns = tickList("In these columns", offered, [head.name]);
  function apply() {
    const chosen = columns.chosen();
    const subject = chosen.length === offered.length && chosen.length > 1 ? "*" : asList(chosen);
    if (chosen.length) addStep("blank", condition(subject, sign.value, value.value));
  }
  const help = h("p", {}, "These cells become blanks in every lab. Write several codes as 98|99.");
  showForm(dialog, "Count as missing the cells that are", apply, h("div", {}, sign, value, levels), logWarning(head), columns.node, help);
}

function askOrder(dialog, head) {
  const words = [...head.answers];
  const list = h("ol", { className: "order" });
  function draw() {
    const mover = (word, index, step, text, what) => {
      const onclick = () => (words.splice(index + step, 0, ...words.splice(index, 1)), draw());
      const label = `Move ${what}: ${word}`;
      return h("button", { className: "button", type: "button", value: label, "aria-label": label, disabled: !(index + step in words), onclick }, text);
    };
    const item = (word, index) => h("li", {}, h("span", {}, `${index + 1} = ${word}`), mover(word, index, -1, "↑", "up"), mover(word, index, 1, "↓", "down"));
    refill(list, ...words.map(item));
  }
  draw();
  const help = h("p", {}, "Every column that holds these answers is coded with these numbers.");
  showForm(dialog, "Put the answers in order, from the lowest", () => addStep("ordinal", asList(words)), list, help);
}

function columnHead(head, dialog, names) {
  const { name, title, label, kind, blanks, is_logged, answers } = head;
  const about = (what) => ({ "aria-label": `${what}: ${name}`, "data-key": `${what} ${name}` });
  const kinds = Object.entries({ ...(kind ? {} : { "": "In doubt" }), ...TYPES, ...(answers ? { ordinal: "Ordered…" } : {}) });
  // The menu shows the type that the column has. If the server makes the change, it is drawn again.
  function retype() {
    if (type.value === "ordinal") askOrder(dialog, head);
    else addStep(type.value, name);
    type.value = kind;
  }
  const type = h(
    "select",
    { ...about("Type"), className: kind ? "" : "doubt", onchange: retype },
    ...kinds.map(([value, text]) => h("option", { value, selected: value === kind }, text)),
  );
  const action = (what, onclick, more) => h("button", { ...about(what), className: "button", onclick, ...more }, what);
  const log = () => (is_logged ? ask({ kind: "remove", name: "log", text: name }) : addStep("log", name));
  return h(
    "th",
    { scope: "col", "data-column": name },
    h("div", { className: "title", title: label }, label.startsWith(title) ? label : title),
    h("div", { className: "type" }, type, h("span", {}, blanks)),
    histogram(head),
    h(
      "div",
      { className: "actions" },
      action("Filter", () => askFilter(dialog, head), { disabled: !kind }),
      action("Missing", () => askMissing(dialog, head, names), { disabled: !kind }),
      action("Log", log, { disabled: kind !== "as_number", ariaPressed: is_logged }),
    ),
  );
}

function pager(noun, [first, shown, all, size], go) {
  if (shown === all) return "";
  const step = (text, what, to, disabled) =>
    h("button", { className: "button", value: `${what} ${noun}`, "aria-label": `${what} ${noun}`, disabled, onclick: () => go(to) }, text);
  const [from, to, of] = [first + 1, first + shown, all].map((count) => count.toLocaleString("en"));
  const [atStart, atEnd] = [first === 0, first + shown === all];
  return h(
    "div",
    {},
    h("span", {}, `${noun[0].toUpperCase()}${noun.slice(1)} ${from} to ${to} of ${of}`),
    step("«", "First", 0, atStart),
    step("‹", "Previous", first - size, atStart),
    step("›", "Next", first + size, atEnd),
    step("»", "Last", all, atEnd),
  );
}

// A file's first lines, of which the user clicks the one that holds the names.
function firstLines(lines) {
  const line = ([number, cells]) =>
    h(
      "tr",
      { onclick: () => ask({ kind: "set", lab: screen.parts.lab, name: "header", texts: [String(number)] }) },
      h("th", { scope: "row" }, h("button", { className: "button" }, `Line ${number}`)),
      ...cells.map((text) => h("td", {}, text)),
    );
  return h("section", { className: "lines", "aria-label": "The first lines of the file" }, h("table", {}, h("tbody", {}, ...lines.map(line))));
}

function dataTable() {
  const dialog = h("dialog", { "aria-labelledby": "asking" });
  const bar = h("div", { className: "pager" });
  const body = h("div", { className: "grid", tabIndex: 0, role: "region", "aria-label": "The table" });
  follow("table", ({ title, rows, columns, numbers, names, heads, cells }) => {
    const browse = (place) => ask({ kind: "browse", row: rows[0], column: columns[0], ...place });
    const pagers = [pager("columns", columns, (column) => browse({ column })), pager("rows", rows, (row) => browse({ row }))];
    refill(bar, h("h2", {}, title), ...pagers);
    const cell = (texts, row, column) => h("td", { className: texts[row] ? heads[column].kind || "as_text" : "blank" }, texts[row]);
    const line = (number, row) => h("tr", {}, h("th", { scope: "row" }, number), ...cells.map((texts, column) => cell(texts, row, column)));
    const top = h("tr", {}, h("th", { scope: "col" }, "Row"), ...heads.map((head) => columnHead(head, dialog, names)));
    refill(body, h("table", {}, h("thead", {}, top), h("tbody", {}, ...numbers.map(line))));
  });
  return h("div", { className: "data" }, bar, body, dialog);
}
