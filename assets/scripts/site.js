// Starts a static site: the served page, with a stand-in for the server that answers its requests from files.

/** @import { GlossaryEntry, Request } from "./messages" */
/** @import { Contents, Grid, Recorded, SiteFile, Step } from "./site_messages" */
/** @import { OpenStep, Site, Visit } from "./site_visit.js" */
/** @import { View } from "./views.js" */
import { takeView } from "./answers.js";
import { MATHJAX_SCRIPT } from "./bokeh_internals.js";
import { openVisit } from "./connection.js";
import { find } from "./dom.js";
import { startPage } from "./main.js";
import { UnloadedFile, loadAhead, loadFile } from "./site_files.js";
import { neighboursOf } from "./site_positions.js";
import { carryOut, queryOf } from "./site_visit.js";
import { EMPTY_VIEW, withNews } from "./views.js";

const SLOW_MS = 1500;
const LOADING = "Loading…";
const UNLOADED =
  "A file of this site could not be loaded, so the page stays as it was. Check your connection and try again. " +
  "If the site has been updated, reload the page.";
const NO_FORMULAS =
  "A file of this site could not be loaded, so the formulas are missing. Reload the page to try again.";
const WITHOUT_A_LAB = { specs: [], states: {}, reading: "", formula: "", notes: [], refusal: {} };

/**
 * Finds the steps, and the view of each position, in the site's files.
 * @param {Contents} contents
 */
function siteOf(contents) {
  /** @param {string} name */
  const addressOf = (name) => `${contents.folder}/${name}`;
  /** @type {WeakMap<Step, ArrayBuffer>} */
  const arraysOfSteps = new WeakMap();
  /** @type {WeakMap<Grid, View[]>} */
  const firstViews = new WeakMap();
  /** @type {(grid: Grid, position: string) => string | undefined} */
  const fileOf = ({ files }, position) => files.find(({ positions }) => positions.includes(position))?.name;

  /** @param {string} place */
  async function stepAt(place) {
    const { data, arrays } = /** @type {SiteFile<Step>} */ (await loadFile(addressOf(contents.steps[place])));
    arraysOfSteps.set(data, arrays);
    return data;
  }

  /** @type {(open: OpenStep) => Promise<{ recorded: Recorded, arrays?: ArrayBuffer }>} */
  async function recordOf({ step, grid, position }) {
    const name = fileOf(step.grids[grid], position);
    if (!name) return { recorded: step.grids[grid].at_hand[position], arrays: arraysOfSteps.get(step) };
    const { data, arrays } = await loadFile(addressOf(name));
    return { recorded: data[position], arrays };
  }

  /** @type {(open: OpenStep, isPresented: boolean) => Promise<View>} */
  async function viewOf(open, isPresented) {
    const [grid, which] = [open.step.grids[open.grid], Number(isPresented)];
    const { recorded, arrays } = await recordOf(open);
    const firsts = firstViews.get(grid) ?? [];
    firsts[which] ??= withNews(EMPTY_VIEW, grid.first_views[which], arraysOfSteps.get(open.step));
    firstViews.set(grid, firsts);
    return withNews(firsts[which], recorded.views[which], arrays);
  }

  /** @param {OpenStep} open */
  function loadNeighbours({ place, step, grid, position, panel }) {
    const near = new Set(neighboursOf(step.grids[grid], position).map((each) => fileOf(step.grids[grid], each)));
    const next = contents.steps[`${panel.name}.${panel.index + 2}`];
    for (const name of [contents.steps[place], ...near, next]) if (name) loadAhead(addressOf(name));
  }

  /** @type {Site} */
  const site = {
    contents,
    stepAt,
    checked: async (open) => (await recordOf(open)).recorded.checked,
    gestures: async (open) => Reflect.get((await viewOf(open, false)).parts, "gestures"),
  };
  return { ...site, viewOf, loadNeighbours };
}

/** @param {string} [words] With none, the message goes. */
function say(words = "") {
  const message = find(".site-message");
  if (message.textContent === words && message.hidden === !words) return;
  Object.assign(message, { textContent: words, hidden: !words });
  message.classList.toggle("loading", words === LOADING);
}

/**
 * Returns the function that takes the page's requests. The page sends them one at a time.
 * @param {Contents} contents
 */
function standIn(contents) {
  const site = siteOf(contents);
  /** @type {Visit} */
  let visit = { mode: "", answered: {}, cause: "" };
  let [view, jumps] = [EMPTY_VIEW, 0];

  /** @param {number} id */
  function answer(id) {
    const { open, recap, mode, answered, cause } = visit;
    const page = open ? "" : recap ? "recap" : "home";
    const title = open?.step.title ?? (recap ? "Recap · Smoothlab" : "Smoothlab");
    const around = {
      display: /** @type {const} */ ({ page, mode, is_pinned: false }),
      lesson: open?.panel ?? recap ?? {},
      visit: { version: 1, answered_steps: answered },
      jumps: (jumps += Number(cause === "step")),
    };
    takeView(withNews(view, open ? around : { ...WITHOUT_A_LAB, ...around }), {
      address: { query: queryOf(visit), cause, title, reopened: "" },
      answered: id,
    });
    if (open) site.loadNeighbours(open);
  }

  /** @param {Request & { id: number }} request */
  return async function take(request) {
    const slow = setTimeout(say, SLOW_MS, LOADING);
    try {
      // Nothing changes until all that the answer needs is at hand, so the picture always fits its values.
      const next = await carryOut(site, visit, request);
      [visit, view] = [next, next.open ? await site.viewOf(next.open, next.mode === "present") : view];
      say(visit.problem);
    } catch (error) {
      if (!(error instanceof UnloadedFile)) reportError(error);
      visit = { ...visit, cause: "" };
      say(UNLOADED);
    }
    clearTimeout(slow);
    answer(request.id);
  };
}

/** @param {{ glossary: GlossaryEntry[], contents: Contents }} context */
export function render({ glossary, contents }) {
  const take = standIn(contents);
  // A message without an id, such as a wish for positions ahead, expects no answer.
  startPage((/** @type {any} */ request) => "id" in request && take(request), glossary);
  openVisit();
  find(".site-message").onclick = () => say();
  const isTypesetter = (/** @type {Event} */ { target }) =>
    target instanceof HTMLScriptElement && target.src.endsWith(MATHJAX_SCRIPT);
  addEventListener("error", (event) => isTypesetter(event) && say(NO_FORMULAS), { capture: true });
}
