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

// Asks for a condition on a column: the rows to keep, or the cells to count as blank.
function askCondition(dialog, head, name) {
  const signs = head.kind === "as_text" ? ["=", "!="] : Object.keys(SIGNS);
  const sign = h("select", { "aria-label": "Comparison" }, ...signs.map((value) => h("option", { value }, SIGNS[value])));
  if (name === "blank") sign.value = "=";
  const placeholder = { as_date: "2024-03-31", as_number: name === "blank" ? "-999" : "" }[head.kind] ?? "";
  const value = h("input", { type: "text", "aria-label": "Value", autofocus: true, placeholder });
  value.setAttribute("list", "levels");
  const form = h(
    "form",
    { method: "dialog", onsubmit: () => addStep(name, `${head.subject}${sign.value} ${value.value}`) },
    h("h2", { id: "asking" }, name === "where" ? "Keep only the rows where" : "Count as missing the cells where"),
    h("div", {}, h("b", {}, head.name), sign, value),
    h("datalist", { id: "levels" }, ...head.levels.map((level) => h("option", { value: level }))),
    h("p", {}, name === "where" ? "With no value, ≠ keeps the rows that are not blank." : "They become blanks, in every lab."),
    h("div", {}, h("button", { className: "button main" }, "Apply"), h("button", { className: "button", type: "button", onclick: () => dialog.close() }, "Cancel")),
  );
  dialog.replaceChildren(form);
  dialog.showModal();
}

function columnHead(head, dialog) {
  const { name, title, label, kind, blanks, is_logged } = head;
  const about = (what) => ({ "aria-label": `${what}: ${name}`, "data-key": `${what} ${name}` });
  const kinds = Object.entries(kind ? TYPES : { "": "In doubt", ...TYPES });
  const type = h(
    "select",
    { ...about("Type"), className: kind ? "" : "doubt", onchange: () => addStep(type.value, name) },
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
      action("Filter", () => askCondition(dialog, head, "where"), { disabled: !kind }),
      action("Missing", () => askCondition(dialog, head, "blank"), { disabled: !kind }),
      action("Log", log, { disabled: kind !== "as_number", ariaPressed: is_logged }),
    ),
  );
}

function pager(noun, [first, shown, all, size], go) {
  if (shown === all) return [];
  const step = (text, what, to, disabled) =>
    h("button", { className: "button", value: `${what} ${noun}`, "aria-label": `${what} ${noun}`, disabled, onclick: () => go(to) }, text);
  const [from, to, of] = [first + 1, first + shown, all].map((count) => count.toLocaleString("en"));
  const [atStart, atEnd] = [first === 0, first + shown === all];
  return [
    h("span", {}, `${noun[0].toUpperCase()}${noun.slice(1)} ${from} to ${to} of ${of}`),
    step("«", "First", 0, atStart),
    step("‹", "Previous", first - size, atStart),
    step("›", "Next", first + size, atEnd),
    step("»", "Last", all, atEnd),
  ];
}

function dataTable() {
  const dialog = h("dialog", { "aria-labelledby": "asking" });
  const bar = h("div", { className: "pager" });
  const body = h("div", { className: "grid", tabIndex: 0, role: "region", "aria-label": "The table" });
  follow("table", ({ title, rows, columns, numbers, heads, cells }) => {
    const browse = (place) => ask({ kind: "browse", row: rows[0], column: columns[0], ...place });
    const pagers = [...pager("columns", columns, (column) => browse({ column })), ...pager("rows", rows, (row) => browse({ row }))];
    refill(bar, h("h2", {}, title), ...pagers);
    const cell = (texts, row, column) => h("td", { className: texts[row] ? heads[column].kind || "as_text" : "blank" }, texts[row]);
    const line = (number, row) => h("tr", {}, h("th", { scope: "row" }, number), ...cells.map((texts, column) => cell(texts, row, column)));
    const top = h("tr", {}, h("th", { scope: "col" }, "Row"), ...heads.map((head) => columnHead(head, dialog)));
    refill(body, h("table", {}, h("thead", {}, top), h("tbody", {}, ...numbers.map(line))));
  });
  return h("div", { className: "data" }, bar, body, dialog);
}
