// A live question on the projector: the buttons that ask it, the count of answers, and the steps that reveal it.

/** @import { LiveQuestion } from "./question_messages" */
import { barPlaces } from "./class_bar.js";
import { addClassSection } from "./class_list.js";
import { call } from "./class_loader.js";
import { messageOf, showNotice, watchMembership } from "./class_membership.js";
import { html } from "./dom.js";
import { on } from "./events.js";
import { placeOf, styled, toStep } from "./lesson_elements.js";
import { fillCardFor, heading, liveQuestion, watchQuestion } from "./question_card.js";
import { questionDialog } from "./question_dialog.js";
import { pastQuestions } from "./question_records.js";
import { letterOf, resultsOf } from "./question_results.js";
import { secretBox } from "./question_secret.js";
import { ask } from "./requests.js";
import { parts, watch } from "./state.js";

const SHOW_RESULTS = {
  choice: "Show the tally",
  number: "Show the tally",
  text: "Show the texts",
  eye: "Show the choices",
};

/** What the room is told to do, where the question has no choices that show it. */
const INSTRUCTIONS = { number: "Type a number on your phone.", text: "Type a short answer on your phone." };

const count = html("p", { className: "answer-count", role: "status" });
const askStep = html("button", { className: "button main", hidden: true }, "Ask this question");
/** The question whose answer this page has already made its lesson show. */
let revealed = "";

/** @param {unknown} error */
const report = (error) => showNotice(messageOf(error));

/** The lesson's step that this page shows, as it stands in a link. */
const shownStep = () => (parts.lesson?.name ? placeOf(parts.lesson) : "");

/** @type {(question: LiveQuestion, stage: string, right?: string) => Promise<unknown>} */
const move = ({ id, round }, stage, right = "") =>
  call("move question", { id, round, stage, right }).then(() => showNotice(""));

/** @type {(label: string, act: () => Promise<unknown>, className?: string) => HTMLElement} */
function button(label, act, className = "") {
  // A double click must not also press the button that comes in this one's place.
  const onclick = (/** @type {MouseEvent} */ { detail }) => detail > 1 || act().catch(report);
  return html("button", { className: `button ${className}`, value: className ? "onward" : label, onclick }, label);
}

/**
 * Makes the lesson show its own answer and change its plot. The students' pages follow that like any step.
 * @param {LiveQuestion} question
 */
function revealInLesson({ id, place }) {
  if (revealed === id || !place || !parts.lesson) return;
  revealed = id;
  if (shownStep() !== place) ask({ kind: "lesson", place });
  if (shownStep() !== place || parts.lesson.name === undefined || parts.lesson.is_open) ask({ kind: "solution" });
}

/**
 * For a question that was asked without a right answer, this takes one after the tally.
 * @param {LiveQuestion} question
 */
function lateAnswerButton(question) {
  const secret = secretBox();
  secret.reset("Right answer", question.kind);
  const form = html(
    "form",
    { className: "late-answer" },
    secret.node,
    html("button", { className: "button main" }, "Show it"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    move(question, "answer", secret.box.value).catch(report);
  };
  const opener = button(
    "Set the answer",
    async () => {
      opener.parentElement?.before(form);
      opener.hidden = true;
      secret.box.focus();
    },
    "main",
  );
  return opener;
}

/** @param {LiveQuestion} question */
function buttonsOf(question) {
  const { kind, stage, has_answer, may_repeat, place } = question;
  /** @type {(label: string, to: string, className?: string) => HTMLElement} */
  const mover = (label, to, className) => button(label, () => move(question, to), className);
  const [end, again] = [mover("End", "ended"), may_repeat ? mover("Ask again", "open") : ""];
  if (stage === "open") return [end, mover("Close answers", "closed"), mover(SHOW_RESULTS[kind], "tally", "main")];
  if (stage === "closed") return [end, again, mover(SHOW_RESULTS[kind], "tally", "main")];
  if (stage === "tally" && has_answer) return [end, again, mover("Show the answer", "answer", "main")];
  if (stage === "tally") return [end, again, kind === "text" ? "" : lateAnswerButton(question)];
  if (!place) return [mover("End", "ended", "main")];
  async function goOn() {
    const { lesson } = parts;
    await move(question, "ended");
    if (lesson.name !== undefined) ask(toStep(lesson, lesson.index + 1));
  }
  return [end, button("Next step", goOn, "main")];
}

function showCount() {
  const number = parts.answer_count ?? 0;
  count.replaceChildren(html("b", {}, String(number)), ` ${number === 1 ? "has" : "have"} answered`);
  if (liveQuestion()?.stage === "closed") count.append(" ", html("span", { className: "closed" }, "Closed"));
}

/** @param {LiveQuestion} question */
function contentsOf(question) {
  const { id, kind, stage, choices, reading } = question;
  const buttons = html("div", { className: "question-buttons" }, ...buttonsOf(question));
  if (reading) {
    const hide = (/** @type {string} */ text) => call("hide text", { id, text }).catch(report);
    return { body: [...heading(question), ...resultsOf(question, { hide })], foot: [buttons] };
  }
  const options = choices.map((words, index) =>
    html(
      "li",
      {},
      html("span", { className: "letter" }, letterOf(index)),
      " ",
      html("bdi", {}, ...styled(words.flat())),
    ),
  );
  showCount();
  /** @type {HTMLElement[]} */
  const body = heading(question);
  if (options.length) body.push(html("ul", { className: "options" }, ...options));
  if (stage === "open" && (kind === "number" || kind === "text"))
    body.push(html("p", { className: "context" }, INSTRUCTIONS[kind]));
  return { body, foot: [count, buttons] };
}

/** Offers the question of the lesson's step, and lets the lesson reveal an answer that the class is shown. */
function followLesson() {
  const [{ lesson, membership }, question] = [parts, liveQuestion()];
  if (question?.stage === "answer" && membership.role === "presenter") revealInLesson(question);
  const isAskable = lesson?.name !== undefined && lesson.is_open && lesson.steps[lesson.index].kind !== "task";
  askStep.hidden = !isAskable || question?.place === shownStep();
}

export function startAsking() {
  const open = html("button", { className: "button", "aria-haspopup": "dialog", onclick: questionDialog() }, "Ask…");
  askStep.onclick = async () => {
    askStep.disabled = true;
    await call("ask step", { place: shownStep() }).catch(report);
    askStep.disabled = false;
  };
  watchMembership(({ role }) => {
    if (role === "presenter") barPlaces.asking.append(askStep, open);
    else for (const button of [askStep, open]) button.remove();
  });
  watch("answer_count", showCount);
  on("idle", followLesson);
  watchQuestion(followLesson);
  fillCardFor("presenter", contentsOf);
  addClassSection(({ id }) => pastQuestions(id));
}
