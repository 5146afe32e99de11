// The ways to make a new column. Each form only writes a formula, which the server then checks.

/** @import { ColumnFacts } from "./messages" */
/** @import { StepForm } from "./step_fields.js" */
import { tickList } from "./column_forms.js";
import { html } from "./dom.js";
import { parts } from "./state.js";
import {
  call,
  choice,
  columnChoice,
  field,
  help,
  sharedStart,
  sideBySide,
  spelledList,
  spelledName,
  spelledText,
  spelledValue,
  textBox,
  withoutLastSigns,
} from "./step_fields.js";

/** @type {(columns: ColumnFacts[], formula?: string) => StepForm} */
export function formulaForm(columns, formula = "") {
  const placeholder = "weight / height^2";
  const box = html("textarea", { rows: 2, value: formula, placeholder, spellcheck: false, autocapitalize: "off" });
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    box.form?.requestSubmit();
  };
  /** @type {(label: string, options: string[][], after: string) => HTMLElement} */
  function inserter(label, options, after) {
    const select = Object.assign(choice([["", label], ...options]), { ariaLabel: label });
    select.onchange = () => {
      box.setRangeText(select.value + after, box.selectionStart, box.selectionEnd, "end");
      box.selectionEnd -= after.length;
      select.value = "";
      box.focus();
    };
    return select;
  }
  const names = columns.map(({ name }) => [spelledName(name), name]);
  const functions = parts.form_facts.functions.map(([name, example]) => [`${name}(`, example]);
  return {
    fields: [
      field("Formula", box),
      sideBySide(inserter("Insert a column", names, ""), inserter("Insert a function", functions, ")")),
      help("Use + - * / ^ and brackets. A comparison such as age >= 18 gives 1 or 0."),
    ],
    text: () => box.value.trim(),
    needs: "Type a formula.",
    name: () => "new",
  };
}

/** @type {(columns: ColumnFacts[]) => StepForm} */
function scaleForm(columns) {
  const names = columns.map(({ name }) => name);
  const items = tickList("Items", names, [], followItems);
  let reversed = tickList("Reversed items", [], []);
  const statistic = choice([
    ["row_mean", "Mean"],
    ["row_sum", "Sum"],
  ]);
  const [needed, ends] = [choice([]), [textBox(), textBox()]];
  let areEndsTyped = false;
  for (const box of ends) box.oninput = () => (areEndsTyped = true);

  function followItems() {
    const chosen = items.chosen();
    const [before, allowed] = [reversed, Math.max(needed.selectedIndex, 0)];
    before.node.replaceWith((reversed = tickList("Reversed items", chosen, before.chosen())).node);
    reversed.node.hidden = !chosen.length;
    const counts = chosen.map((_, missing) => chosen.length - missing);
    const options = counts.map((count, missing) => [String(count), missing ? `At least ${count}` : "All items"]);
    needed.replaceChildren(...choice(options.length ? options : [["", "All items"]]).options);
    needed.selectedIndex = Math.min(allowed, needed.length - 1);
    const seen = columns.filter(({ name }) => chosen.includes(name)).flatMap((column) => column.ends);
    if (!areEndsTyped)
      [Math.min, Math.max].forEach((end, side) => (ends[side].value = seen.length ? String(end(...seen)) : ""));
  }
  followItems();

  function text() {
    const [chosen, flipped] = [items.chosen(), reversed.chosen()];
    if (chosen.length < 2) return "";
    return call(
      statistic.value,
      ...chosen.map(spelledName),
      flipped.length ? `reverse=${spelledList(flipped.map(spelledName))}` : "",
      flipped.length || areEndsTyped ? `ends=${spelledList(ends.map((box) => spelledValue(box.value.trim())))}` : "",
      needed.selectedIndex ? `at_least=${needed.value}` : "",
    );
  }
  return {
    fields: [
      items.node,
      reversed.node,
      sideBySide(
        field("Score", statistic),
        field("Answers needed", needed),
        field("Lowest answer", ends[0]),
        field("Highest answer", ends[1]),
      ),
      help("A reversed item is lowest + highest − answer. Give the ends of the questionnaire’s own scale."),
    ],
    text,
    needs: "Tick at least two items.",
    name: () => `${withoutLastSigns(sharedStart(items.chosen())) || "scale"}_${statistic.value.slice(4)}`,
  };
}

/** @type {(columns: ColumnFacts[], every: ColumnFacts[]) => StepForm} */
function standardiseForm(columns, every) {
  const column = columnChoice(columns);
  const method = choice([
    ["standardise", "z-score"],
    ["centre", "Minus the mean"],
    ["rank", "Rank"],
  ]);
  const groupings = every.filter((each) => each.kind === "text" || each.values.length || each.is_subject);
  const within = choice([["", "The whole table"], ...groupings.map(({ name }) => [spelledName(name), name])]);
  return {
    fields: [sideBySide(field("Column", column.select), field("Method", method), field("Within", within))],
    text: () => call(method.value, spelledName(column.select.value), within.value && `by=${within.value}`),
    name: () => `${column.select.value}_${["z", "centred", "rank"][method.selectedIndex]}`,
  };
}

/** @param {HTMLInputElement} box */
const listIn = (box) =>
  box.value
    .split(/[,;]/)
    .map((part) => part.trim())
    .filter(Boolean);

/** @type {(columns: ColumnFacts[]) => StepForm} */
function binsForm(columns) {
  const column = columnChoice(columns, (each) => !each.values.length && !each.is_subject);
  const method = choice([
    ["quantile_bins", "Equal counts"],
    ["equal_bins", "Equal widths"],
    ["bins", "My cut points"],
  ]);
  const [count, cuts, labels] = [textBox("3"), textBox("", "18, 40, 65"), textBox("", "low, middle, high")];
  const [ofCount, ofCuts] = [field("Number of bins", count), field("Cut points", cuts)];
  ofCuts.hidden = true;
  method.onchange = () => (ofCuts.hidden = !(ofCount.hidden = method.value === "bins"));
  function text() {
    const [given, words] = [listIn(ofCount.hidden ? cuts : count).map(spelledValue), listIn(labels).map(spelledText)];
    const named = words.length ? `labels=${spelledList(words)}` : "";
    return given.length ? call(method.value, spelledName(column.select.value), ...given, named) : "";
  }
  return {
    fields: [
      sideBySide(field("Column", column.select), field("Method", method), ofCount, ofCuts),
      field("Labels, if you want your own", labels),
    ],
    text,
    needs: "Give the number of bins, or the cut points.",
    name: () => `${column.select.value}_group`,
  };
}

/** @type {(columns: ColumnFacts[]) => StepForm} */
function recodeForm(columns) {
  const column = columnChoice(columns, ({ kind }) => kind === "text");
  const list = html("div", { className: "recoding" });
  /** @type {HTMLInputElement[]} */
  let boxes = [];
  function showValues() {
    const { values } = column.chosen();
    boxes = values.map(([value]) => textBox(value, "missing"));
    list.replaceChildren(...values.map(([, label], index) => field(label, boxes[index])));
  }
  showValues();
  column.select.onchange = showValues;
  function text() {
    const { name, kind, values } = column.chosen();
    const pairs = values.flatMap(([old], index) => {
      const now = boxes[index].value.trim();
      return now === old ? [] : [`${kind === "text" ? spelledText(old) : old} -> ${spelledValue(now)}`];
    });
    return pairs.length ? call("recode", spelledName(name), ...pairs) : "";
  }
  return {
    fields: [
      field("Column", column.select),
      list,
      help("Type the new value beside each old one. Equal values merge groups, and an empty box means missing."),
    ],
    text,
    needs: "Change at least one value.",
    name: () => `${column.select.value}_recoded`,
  };
}

/** @type {(columns: ColumnFacts[]) => StepForm} */
function dateForm(columns) {
  const column = columnChoice(columns);
  const part = choice([
    ["year", "Year"],
    ["quarter", "Quarter"],
    ["month", "Month"],
    ["week", "Week (ISO)"],
    ["day", "Day of the month"],
    ["day_of_year", "Day of the year"],
    ["weekday", "Day of the week"],
    ["hour", "Hour"],
  ]);
  return {
    fields: [sideBySide(field("Column", column.select), field("Part", part))],
    text: () => call(part.value, spelledName(column.select.value)),
    name: () => part.value,
  };
}

/**
 * The forms that these columns give a use, by their labels.
 * @param {ColumnFacts[]} every
 * @returns {[string, StepForm][]}
 */
export function newColumnForms(every) {
  const [numbers, dates] = ["number", "date"].map((kind) => every.filter((column) => column.kind === kind));
  /** @type {[string, (columns: ColumnFacts[], every: ColumnFacts[]) => StepForm, ColumnFacts[]][]} */
  const ways = [
    ["Formula", (columns) => formulaForm(columns), every],
    ["Scale", scaleForm, numbers.length > 1 ? numbers : []],
    ["Standardise", standardiseForm, numbers],
    ["Bins", binsForm, [...numbers, ...dates]],
    ["Recode", recodeForm, every.filter(({ values }) => values.length)],
    ["Date part", dateForm, dates],
  ];
  return ways.filter(([, , columns]) => columns.length).map(([label, form, columns]) => [label, form(columns, every)]);
}
