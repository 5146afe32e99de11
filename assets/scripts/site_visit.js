// Where a visitor is on a static site, and where each request takes them. Every word comes from the build.

/** @import { Lesson, Request } from "./messages" */
/** @import { Contents, Gestures, Step } from "./site_messages" */
import { panelFor, readReply } from "./site_answers.js";
import { afterGesture, afterSetting, startOf } from "./site_positions.js";

const AROUND_THE_LAB = ["answer", "mode", "zoom"];

/**
 * @typedef {object} OpenStep
 * @property {string} place As in a link.
 * @property {Step} step
 * @property {number} grid
 * @property {string} position
 * @property {string} answer As in a link. It is blank while the step is open.
 * @property {Lesson} panel
 *
 * @typedef {object} Visit It is never changed, so a request that fails leaves it as it was.
 * @property {OpenStep} [open]
 * @property {Lesson} [recap] With neither a step nor a recap, the home page is shown.
 * @property {"" | "present"} mode
 * @property {Record<string, string>} answered The link of each step that was answered and then left.
 * @property {string} cause Changes with one cause share an entry in the browser's history.
 * @property {string} [problem]
 *
 * @typedef {object} Site
 * @property {Contents} contents
 * @property {(place: string) => Promise<Step>} stepAt
 * @property {(open: OpenStep) => Promise<Partial<Lesson> | undefined>} checked What "Check" changes in the panel.
 * @property {(open: OpenStep) => Promise<Record<string, Gestures>>} gestures
 */

/** @type {(fields: Record<string, string>) => string} */
const spelled = (fields) => String(new URLSearchParams(Object.entries(fields).filter(([, text]) => text)));

/**
 * The link is the one that the live page would have, so it opens there too.
 * @param {Pick<Visit, "open" | "recap" | "mode">} visit
 */
export function queryOf({ open, recap, mode }) {
  if (recap) return `?${spelled({ lesson: `${recap.name}.recap`, mode })}`;
  if (!open) return "";
  const { step, grid, position, answer } = open;
  return [step.grids[grid].queries[position], spelled({ answer, mode })].filter(Boolean).join("&");
}

/** @param {string} query */
function settingsIn(query) {
  const fields = new URLSearchParams(query);
  for (const name of AROUND_THE_LAB) fields.delete(name);
  return String(fields);
}

/** @type {(open: OpenStep) => OpenStep} */
const atItsEnd = (open) =>
  open.step.end === null ? open : { ...open, grid: open.step.grids.length - 1, position: open.step.end };

/** @type {(visit: Visit) => Visit} */
function withoutStep({ open, mode, answered, cause }) {
  const others = Object.fromEntries(Object.entries(answered).filter(([place]) => place !== open?.place));
  return { mode, cause, answered: open?.answer ? { ...others, [open.place]: queryOf({ open, mode: "" }) } : others };
}

/** @type {(site: Site, visit: Visit, query: string) => Promise<Visit>} */
async function openLink(site, visit, query) {
  const [fields, { steps, recaps }] = [new URLSearchParams(query), site.contents];
  const [name, number = "1"] = (fields.get("lesson") ?? "").toLowerCase().split(".");
  const [place, home] = [`${name}.${number}`, { ...withoutStep(visit), mode: /** @type {const} */ ("") }];
  const mode = fields.get("mode") === "present" ? "present" : "";
  if (number === "recap" && Object.hasOwn(recaps, name)) return { ...home, mode, recap: recaps[name] };
  if (!name && !fields.has("lab")) return home;
  if (!Object.hasOwn(steps, place))
    return { ...home, problem: `This site has no ${name ? `step “${place}”` : "labs"}. Choose a lesson below.` };

  const [step, given] = [await site.stepAt(place), fields.get("answer") ?? ""];
  const answer = panelFor(step, given) ? given : "";
  const panel = panelFor(step, answer) ?? step.panels[""];
  const started = { place, step, grid: 0, position: startOf(step.grids[0]), answer, panel };
  const open = answer ? atItsEnd(started) : started;
  if (!fields.has("lab")) return { ...home, mode, open };

  const wanted = settingsIn(query);
  const everywhere = step.grids.flatMap(({ queries }, grid) =>
    Object.keys(queries).map((position) => ({ ...open, grid, position })),
  );
  const found = [open, ...(answer ? everywhere.toReversed() : everywhere)].find(
    ({ grid, position }) => (answer || grid === 0) && settingsIn(step.grids[grid].queries[position]) === wanted,
  );
  const problem = found ? "" : "This site does not hold the settings in the link, so it shows the step’s own.";
  return { ...home, mode, open: found ?? open, problem };
}

/**
 * An answered step is found as it was left. Going to the present step resets it.
 * @type {(site: Site, visit: Visit, wanted: string) => Promise<Visit>}
 */
async function goToStep(site, visit, wanted) {
  const place = wanted.includes(".") ? wanted : `${wanted}.1`;
  const isReset = place === visit.open?.place;
  const query = (!isReset && visit.answered[place]) || `?${spelled({ lesson: place })}`;
  return { ...(await openLink(site, visit, query)), mode: visit.mode };
}

/** @type {(site: Site, open: OpenStep, request: Request) => Promise<OpenStep>} */
async function withinStep(site, open, request) {
  const { step, position } = open;
  const grid = step.grids[open.grid];
  /** @param {string} answer */
  function answered(answer, panel = panelFor(step, answer)) {
    if (!panel || open.answer) return open;
    return answer ? atItsEnd({ ...open, answer, panel }) : { ...open, panel };
  }
  switch (request.kind) {
    case "set":
      return { ...open, position: afterSetting(grid, position, request.name, request.texts) };
    case "tap":
    case "drag": {
      const { tap, drags } = (await site.gestures(open))[request.name] ?? {};
      const spots = request.kind === "tap" ? tap : drags?.[request.index];
      return { ...open, position: afterGesture(grid, position, spots ?? {}, request) };
    }
    case "choose":
      return answered(String(request.index + 1));
    case "solution":
      return answered("shown");
    case "reply": {
      const { answer, panel } = readReply(step, request.text);
      return answered(answer, panel);
    }
    case "check": {
      if (open.answer) return open;
      const panel = { ...step.panels[""], ...(await site.checked(open)) };
      return { ...open, panel, answer: panel.verdict?.[0] === "met" ? "met" : "" };
    }
    default:
      return open;
  }
}

/**
 * Reads the answered steps that the tab has stored, and passes over anything that is damaged.
 * @type {(stored: string) => Record<string, string>}
 */
function storedAnswers(stored) {
  try {
    const links = Object.entries(JSON.parse(stored).answered_steps);
    return Object.fromEntries(links.filter(([, link]) => typeof link === "string"));
  } catch {
    return {};
  }
}

/** @type {(site: Site, visit: Visit, request: Request) => Promise<Visit>} */
export async function carryOut(site, visit, request) {
  const stepped = { ...visit, cause: "step", problem: "" };
  const inPlace = { ...stepped, cause: "" };
  switch (request.kind) {
    case "resume":
      return openLink(site, { ...inPlace, answered: storedAnswers(request.visit) }, request.query);
    case "link":
      return openLink(site, inPlace, request.query);
    case "page":
      return openLink(site, stepped, "");
    case "lesson":
      return request.place ? goToStep(site, stepped, request.place) : openLink(site, stepped, "");
    case "present":
      return { ...stepped, mode: visit.mode ? "" : "present" };
    case "forget": {
      const kept = Object.entries(visit.answered).filter(([at]) => !["", at.split(".")[0]].includes(request.lesson));
      return { ...stepped, answered: Object.fromEntries(kept) };
    }
    default: {
      const open = visit.open && (await withinStep(site, visit.open, request));
      if (open === visit.open) return inPlace;
      const isMove = "name" in request;
      return {
        ...(request.kind === "check" ? inPlace : stepped),
        open,
        ...(isMove && { cause: `move ${request.name}` }),
      };
    }
  }
}
