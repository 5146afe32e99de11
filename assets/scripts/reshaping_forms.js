// The forms that reshape a table between wide and long.

/** @import { ColumnFacts } from "./messages" */
/** @import { StepForm } from "./step_fields.js" */
import { tickList } from "./column_forms.js";
import {
  call,
  columnChoice,
  field,
  freeName,
  help,
  sharedStart,
  sideBySide,
  spelledList,
  spelledName,
  spelledText,
  textBox,
  withoutLastSigns,
} from "./step_fields.js";

/** @param {ColumnFacts[]} columns */
const namesOf = (columns) => columns.map(({ name }) => name);

/** @type {(columns: ColumnFacts[]) => StepForm} */
function longForm(columns) {
  const [names, values] = [textBox("", freeName("time", columns)), textBox("", freeName("value", columns))];
  const stacked = tickList("Columns to stack", namesOf(columns), [], () => {
    values.placeholder = freeName(withoutLastSigns(sharedStart(stacked.chosen())) || "value", columns);
  });
  function text() {
    const chosen = stacked.chosen();
    if (chosen.length < 2) return "";
    const start = sharedStart(chosen);
    const labels = chosen.map((name) => spelledText(name.slice(start.length)));
    const hasSubjects = columns.some(({ name, is_subject }) => is_subject && !chosen.includes(name));
    return call(
      "long",
      ...chosen.map(spelledName),
      `names=${spelledText(names.value.trim() || names.placeholder)}`,
      `values=${spelledText(values.value.trim() || values.placeholder)}`,
      start && `labels=${spelledList(labels)}`,
      hasSubjects ? "" : `id=${spelledText(freeName("subject", columns))}`,
    );
  }
  return {
    fields: [
      help("A long table has one row for each measurement. The labs for curves and trends need this form."),
      stacked.node,
      sideBySide(field("Column for their names", names), field("Column for their values", values)),
    ],
    text,
    needs: "Tick at least two columns to stack.",
  };
}

/** @type {(columns: ColumnFacts[]) => StepForm} */
function wideForm(columns) {
  const id = columnChoice(columns, ({ is_subject }) => is_subject);
  const few = columns.filter(({ values, kind }) => values.length || kind === "date");
  const key = columnChoice(few.length ? few : columns, ({ is_time }) => is_time);
  const spread = tickList("Columns to spread", namesOf(columns), []);
  function text() {
    const chosen = spread.chosen().map(spelledName);
    const options = [`names=${spelledName(key.select.value)}`, `id=${spelledName(id.select.value)}`];
    return chosen.length ? call("wide", ...chosen, ...options) : "";
  }
  return {
    fields: [
      help("A wide table has one row for each subject. A repeated-measures MANOVA needs this form."),
      sideBySide(field("A row for each", id.select), field("A column for each", key.select)),
      spread.node,
    ],
    text,
    needs: "Under “Columns to spread”, tick what was measured each time.",
  };
}

/**
 * @param {ColumnFacts[]} columns
 * @returns {[string, StepForm][]}
 */
export const reshapingForms = (columns) => [
  ["Wide to long", longForm(columns)],
  ["Long to wide", wideForm(columns)],
];
