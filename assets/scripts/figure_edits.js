// What the user has changed in the figures for print. It is kept in the tab's storage, and so outlasts a reload.

/** @import { FigureFields, PrintFigure, StoredEdits } from "./messages" */
import { store, stored } from "./storage.js";

const STORED_AS = "figure edits";
const VERSION = 1;
/** All the figures of a paper should agree in these. */
const SHARED_FIELDS = ["font_size", "grey"];

/** @returns {StoredEdits & { version: number }} */
function restored() {
  const empty = { version: VERSION, shared: {}, figures: {} };
  try {
    const found = JSON.parse(stored(STORED_AS));
    return found.version === VERSION ? { ...empty, ...found } : empty;
  } catch {
    return empty;
  }
}

const edits = restored();

/** @returns {StoredEdits} */
export const allEdits = () => edits;

/** @param {StoredEdits} more The edits of a workspace, which replace those for the same figures. */
export function addEdits({ shared, figures }) {
  if (!Object.keys({ ...shared, ...figures }).length) return;
  Object.assign(edits, { shared: { ...shared }, figures: { ...edits.figures, ...figures } });
  store(STORED_AS, JSON.stringify(edits));
}

/** @type {(figure: PrintFigure) => FigureFields} */
export const editsOf = ({ key }) => ({ ...edits.shared, ...edits.figures[key] });

/** @type {(figure: PrintFigure, name: string, value: string | boolean) => void} */
export function setEdit({ key, fields }, name, value) {
  const own = SHARED_FIELDS.includes(name) ? edits.shared : (edits.figures[key] ??= {});
  if (value === fields[name]) delete own[name];
  else own[name] = value;
  store(STORED_AS, JSON.stringify(edits));
}

/** @param {PrintFigure} figure */
export function forgetEdits({ key }) {
  delete edits.figures[key];
  edits.shared = {};
  store(STORED_AS, JSON.stringify(edits));
}
