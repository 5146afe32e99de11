// The page's own events. They are sent to the document as "smoothlab:NAME".

/** @import { Figure } from "./bokeh_models" */
/** @import { LabLink, Request } from "./messages" */

/**
 * @typedef {object} Events
 * @property {Request} ask Something wants a request sent.
 * @property {LabLink} link Something wants another lab opened on the same table.
 * @property {void} idle Every request has been answered.
 * @property {void} release A slider has been let go.
 * @property {void} recalled The result for a slider's present value has been shown without waiting for its answer.
 * @property {void} upload A file's upload has started, advanced or ended.
 * @property {Figure[]} drawn The figures have been given new data.
 * @property {void} painted The figures have been painted, and the browser is about to show them.
 * @property {void} outline The outline of a selection has appeared on a plot, or has gone.
 * @property {void} lesson A lesson's step or recap has been shown, or the lesson has been left.
 * @property {void} zoom The range of some axis has changed.
 * @property {void} lost The connection to the server is gone.
 */

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {Events[Name]} [detail]
 */
export function emit(name, detail) {
  document.dispatchEvent(new CustomEvent(`smoothlab:${name}`, { detail }));
}

/**
 * @template {keyof Events} Name
 * @param {Name} name
 * @param {(detail: Events[Name]) => void} listener
 * @param {AddEventListenerOptions} [options]
 */
export function on(name, listener, options) {
  document.addEventListener(
    `smoothlab:${name}`,
    (event) => listener(/** @type {CustomEvent} */ (event).detail),
    options,
  );
}
