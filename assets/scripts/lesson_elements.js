// Small elements that a lesson's steps and its recap share.

/** @import { Properties } from "./dom.js" */
/** @import { Lesson, Paragraph, Request } from "./messages" */
import { html } from "./dom.js";
import { ask } from "./requests.js";

/**
 * Keeps a phrase such as "h = 0.02" or "± 2" on one line.
 * @param {string} text
 */
const unbroken = (text) => text.replaceAll(" = ", "\u00a0=\u00a0").replaceAll("± ", "±\u00a0");

/** @param {Paragraph} paragraph */
export const styled = (paragraph) =>
  paragraph.map(([tag, text]) => (tag ? html(tag, {}, unbroken(text)) : unbroken(text)));

/** @param {Paragraph[]} prose */
export const paragraphs = (prose = []) => prose.map((paragraph) => html("p", {}, ...styled(paragraph)));

/** @type {(label: string, request: Request, more?: Properties<HTMLButtonElement>) => HTMLElement} */
export const button = (label, request, more) =>
  html("button", { className: "button", value: label, onclick: () => ask(request), ...more }, label);

/**
 * A step as it stands in a link. After the last step comes the recap.
 * @type {(lesson: Lesson, index?: number) => string}
 */
export const placeOf = (lesson, index = lesson.index) =>
  `${lesson.name}.${index < lesson.steps.length ? index + 1 : "recap"}`;

/**
 * The request that opens a step.
 * @type {(lesson: Lesson, index: number) => Request}
 */
export const toStep = (lesson, index) => ({ kind: "lesson", place: placeOf(lesson, index) });
