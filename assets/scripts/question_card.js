// The card that holds a live question, beside the plot on a projector and under it on a phone.

/** @import { LiveQuestion } from "./question_messages" */
import { watchMembership } from "./class_membership.js";
import { find, html, refill } from "./dom.js";
import { on } from "./events.js";
import { paragraphs } from "./lesson_elements.js";
import { parts, watch } from "./state.js";

/** @typedef {{ body: (Node | string)[], foot: (Node | string)[] }} Contents */
/** @typedef {(question: LiveQuestion) => Contents} Filler */

const [shell, board] = [find(".shell"), find(".board")];
const body = html("div", { className: "question-body scrolls", tabIndex: 0 });
const foot = html("div", { className: "question-foot" });
const card = html("div", { className: "live-question", role: "region", "aria-label": "Live question", hidden: true });
card.append(body, foot);
find("main").before(card);
board.shadowRoot?.append(find("[id='question_board.css']").cloneNode(true));

/** @type {Partial<Record<string, Filler>>} */
const fillers = {};
/** @type {(() => void)[]} */
const listeners = [];
/** The question, round and stage that the card shows. */
let shown = "";
/** A question does not interrupt a student's homework. It waits in the bar until the student opens it. */
let isAtHomework = false;

/** The question that the class has before it, if there is one. */
export const liveQuestion = () => (parts.question?.id === undefined ? null : parts.question);

/** @param {() => void} listener Is called after each change of the question or of its place, also when it ends. */
export const watchQuestion = (listener) => listeners.push(listener);

/**
 * Says what the card holds for a presenter or for a student.
 * @param {"presenter" | "student"} role
 * @param {Filler} filler
 */
export function fillCardFor(role, filler) {
  fillers[role] = filler;
  draw();
}

/**
 * The question's own words. A lesson's text makes way for the results.
 * @param {LiveQuestion} question
 */
export function heading({ context, words, reading, round }) {
  const again = round > 1 && !reading ? html("span", { className: "round" }, `Round ${round}`) : "";
  const title = html(
    "h2",
    { tabIndex: -1, dir: "auto" },
    again,
    ...paragraphs(words).flatMap((p) => [...p.childNodes, " "]),
  );
  return reading || !context.length ? [title] : [html("div", { className: "context" }, ...paragraphs(context)), title];
}

/**
 * Gives the card its place in the page, or takes it away. The style sheets lay the page out by data-question.
 * @param {boolean} isInSight
 */
export function placeCard(isInSight) {
  const question = isInSight ? liveQuestion() : null;
  card.hidden = !question;
  for (const { dataset } of [shell, board]) {
    if (question) dataset.question = question.kind === "eye" ? "eye" : question.place ? "lesson" : "typed";
    else delete dataset.question;
  }
  if (question) scrollTo(0, 0);
}

/** On a projector the type shrinks, a little at a time, until all of the card is in sight. */
function fitText() {
  const sizes = parts.membership?.role === "presenter" ? [1, 0.92, 0.84, 0.77, 0.7] : [1];
  for (const size of sizes) {
    body.style.setProperty("--fit", String(size));
    if (body.scrollHeight <= body.clientHeight) return;
  }
}

function draw() {
  const [question, fill] = [liveQuestion(), fillers[parts.membership?.role]];
  const [before, hadFocus] = [shown, card.contains(document.activeElement)];
  shown = question && fill ? `${question.id} ${question.round} ${question.stage}` : "";
  if (shown !== before) placeCard(Boolean(shown) && !(isAtHomework && card.hidden));
  if (!question || !fill) return [body, foot].forEach((part) => part.replaceChildren());
  const contents = fill(question);
  card.dataset.stage = question.stage;
  refill(body, ...contents.body);
  refill(foot, ...contents.foot);
  fitText();
  if (shown === before) return;
  body.scrollTop = 0;
  // The answers matter more than a lesson's text, which a phone then has just above them.
  body.querySelector(".question-entry")?.scrollIntoView({ block: "nearest" });
  // A screen reader hears of a new question through the focus. Later stages leave the focus where it is.
  if (question.stage === "open" || (hadFocus && !card.contains(document.activeElement)))
    body.querySelector("h2")?.focus({ preventScroll: true });
}

function noteHomework() {
  const wasAtHomework = isAtHomework;
  isAtHomework = parts.membership?.role === "student" && Boolean(parts.lesson?.name && parts.lesson.homework);
  if (isAtHomework === wasAtHomework || !shown) return;
  placeCard(!isAtHomework);
  listeners.forEach((listener) => listener());
}

new ResizeObserver(fitText).observe(card);
on("lesson", noteHomework);
watch("question", () => [draw, ...listeners].forEach((listener) => listener()));
watchMembership(draw);
