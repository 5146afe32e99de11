// A live question on a student's page: the way to answer it, the confirmation, and later the results.

/** @import { LiveQuestion } from "./question_messages" */
import { barPlaces } from "./class_bar.js";
import { call } from "./class_loader.js";
import { watchMembership } from "./class_membership.js";
import { fillTrack } from "./controls.js";
import { find, html } from "./dom.js";
import { on } from "./events.js";
import { paragraphs, placeOf, styled } from "./lesson_elements.js";
import { recordVisit } from "./lesson_record.js";
import { answerTo, giveAnswer, sendUnconfirmed, watchAnswer } from "./question_answering.js";
import { fillCardFor, heading, liveQuestion, placeCard, watchQuestion } from "./question_card.js";
import { letterOf, resultsOf } from "./question_results.js";
import { parts } from "./state.js";

const LONGEST_ANSWER = 200;

const status = html("p", { className: "question-status", role: "status" });
const verdict = html("div", { className: "question-reading" });
const fold = html(
  "button",
  { className: "plain", ariaLabel: "Hide the question", onclick: () => setFolded(true) },
  "Hide",
);
const unfold = html("button", { className: "button main", ariaLabel: "Show the question", hidden: true }, "Question");
unfold.onclick = () => setFolded(false);

/** Brings the present entry into line with the student's answer. */
let showInEntry = (/** @type {string} */ _answer) => {};
/** The slider's position outlasts a change of stage or round. */
let tried = { id: "", position: 0 };

/** @param {boolean} isFolded */
function setFolded(isFolded) {
  placeCard(!isFolded);
  unfold.hidden = !isFolded;
  (isFolded ? unfold : fold).focus();
}

/** @type {(children: (Node | string)[], send: () => void) => HTMLElement} */
function entryForm(children, send) {
  const form = html("form", { className: "question-entry" }, ...children);
  form.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return form;
}

/** @param {LiveQuestion} question */
function choiceEntry(question) {
  const buttons = question.choices.map((words, index) => {
    const onclick = () => giveAnswer(question, String(index + 1));
    const letter = html("span", { className: "letter" }, letterOf(index));
    return html(
      "button",
      { className: "option", disabled: question.stage !== "open", onclick },
      letter,
      " ",
      html("bdi", {}, ...styled(words.flat())),
    );
  });
  showInEntry = (answer) => buttons.forEach((button, k) => (button.ariaPressed = String(k + 1 === Number(answer))));
  return html("div", { className: "question-entry", role: "group", "aria-label": "Choices" }, ...buttons);
}

/** @param {LiveQuestion} question */
function typedEntry(question) {
  // A phone's keypad for numbers often has no minus sign, so this is a box for text.
  const placeholder = question.kind === "number" ? "A number" : `Up to ${LONGEST_ANSWER} characters`;
  const box = html("input", { type: "text", ariaLabel: "Your answer", placeholder, maxLength: LONGEST_ANSWER });
  Object.assign(box, { required: true, autocomplete: "off", enterKeyHint: "send", dir: "auto" });
  showInEntry = (answer) => box.value || box.matches(":focus") || (box.value = answer);
  const send = html("button", { className: "button main" }, "Send");
  return entryForm([box, question.unit, send], () => {
    giveAnswer(question, box.value);
    // A phone's keyboard covers the confirmation for as long as the box has the focus.
    if (matchMedia("(pointer: coarse)").matches) send.focus();
  });
}

/**
 * Makes the function that asks for the estimate at a value. While one is on its way, only the newest waits.
 * @returns {(value: number) => Promise<void>}
 */
function trialSender() {
  /** @type {number | null} */
  let wanted = null;
  let isBusy = false;
  return async (value) => {
    wanted = value;
    if (isBusy) return;
    isBusy = true;
    while (wanted !== null) {
      [value, wanted] = [wanted, null];
      await call("try by eye", { value }).catch(() => {});
      await new Promise(requestAnimationFrame);
    }
    isBusy = false;
  };
}

const tryValue = trialSender();

/** @type {(question: LiveQuestion, slider: NonNullable<LiveQuestion["slider"]>) => HTMLElement} */
function sliderEntry(question, { label, stops }) {
  const range = html("input", { type: "range", ariaLabel: label, min: "0", max: String(stops.length - 1) });
  const send = html("button", { className: "button main" });
  /** @param {number} position */
  function moveTo(position) {
    const [value, text] = stops[position];
    Object.assign(range, { value: position, ariaValueText: text });
    fillTrack(range);
    send.textContent = `Send ${text}`;
    tryValue(value);
  }
  range.oninput = () => moveTo((tried = { id: question.id, position: range.valueAsNumber }).position);
  // Half of the class starts at each end, so that the start does not pull all their choices one way.
  const seat = parts.membership.role ? parts.membership.seat : 0;
  moveTo(tried.id === question.id ? tried.position : seat % 2 ? 0 : stops.length - 1);
  showInEntry = (answer) => {
    const position = stops.findIndex(([value]) => answer && value === Number(answer));
    if (position >= 0 && tried.id !== question.id) moveTo((tried = { id: question.id, position }).position);
  };
  const track = html("div", { className: "track" }, range);
  return entryForm([track, send], () => giveAnswer(question, String(stops[range.valueAsNumber][0])));
}

/** @type {(question: LiveQuestion, answer: string) => string} */
function inWords({ kind, slider, unit }, answer) {
  if (kind === "choice") return letterOf(Number(answer) - 1);
  if (slider) return slider.stops.find(([value]) => value === Number(answer))?.[1] ?? answer;
  return kind === "text" ? `“${answer}”` : `${answer.replace("-", "−")} ${unit}`.trim();
}

/** @type {(question: LiveQuestion) => [tone: string, text: string]} */
function statusOf(question) {
  const { confirmed, unconfirmed, problem } = answerTo(question);
  const own =
    confirmed && (question.kind === "text" ? "Your answer" : `Your answer, ${inWords(question, confirmed.answer)},`);
  if (problem) return ["problem", own && !unconfirmed ? `${problem} Your earlier answer still counts.` : problem];
  if (unconfirmed) return ["", "Sending…"];
  if (question.stage === "open")
    return own ? ["good", `✓ ${own} is saved. You can still change it.`] : ["", "Your answer is anonymous."];
  if (!own) return ["", "The question is closed."];
  if (question.slider?.verdicts) {
    const { stops, verdicts } = question.slider;
    const [isGood, words] = verdicts[stops.findIndex(([value]) => value === Number(confirmed.answer))];
    return [isGood ? "good" : "wrong", `${own} ${words}`];
  }
  if (typeof confirmed.is_right !== "boolean") return ["", `The question is closed. ${own} was counted.`];
  return confirmed.is_right ? ["good", `${own} is correct.`] : ["wrong", `${own} is not correct.`];
}

/** An answer to a lesson's question counts in the student's own progress, once the right answer is shown. */
function recordAnswer() {
  const question = liveQuestion();
  if (!question) return;
  const [{ lesson }, { confirmed }] = [parts, answerTo(question)];
  if (confirmed?.is_right === undefined || !lesson?.name || question.place !== placeOf(lesson)) return;
  const result = question.kind === "text" ? "written" : confirmed.is_right ? "right" : "wrong";
  const given = question.kind === "number" ? inWords(question, confirmed.answer) : confirmed.answer;
  recordVisit(lesson, result, question.kind === "choice" ? undefined : given);
}

function showAnswer() {
  const question = liveQuestion();
  if (!question) return;
  const { confirmed, unconfirmed } = answerTo(question);
  const [tone, text] = statusOf(question);
  status.dataset.tone = tone;
  if (status.textContent !== text) status.textContent = text;
  verdict.replaceChildren(...paragraphs(confirmed?.feedback));
  for (const paragraph of verdict.children) paragraph.className = "feedback";
  showInEntry((unconfirmed ?? confirmed)?.answer ?? "");
  recordAnswer();
}

/** @param {LiveQuestion} question */
function contentsOf(question) {
  const { kind, stage, slider } = question;
  showInEntry = () => {};
  /** @type {HTMLElement[]} */
  const body = [...heading(question), verdict];
  // The class may discuss the choices while the question is closed.
  if (stage === "open" || (stage === "closed" && kind === "choice"))
    body.push(
      slider ? sliderEntry(question, slider) : kind === "choice" ? choiceEntry(question) : typedEntry(question),
    );
  const own = answerTo(question).confirmed;
  if (stage === "closed" && slider && own) tryValue(Number(own.answer));
  const ownLetter = kind === "choice" && own ? inWords(question, own.answer) : "";
  if (question.reading) body.push(...resultsOf(question, { ownLetter }));
  showAnswer();
  return { body, foot: [status, slider ? "" : fold] };
}

export function startAnswering() {
  barPlaces.asking.append(unfold);
  watchAnswer(showAnswer);
  on("lesson", recordAnswer); // the step can arrive after its question
  watchQuestion(() => (unfold.hidden = !(liveQuestion() && find(".live-question").hidden)));
  fillCardFor("student", contentsOf);
  watchMembership(({ role }) => role === "student" && sendUnconfirmed());
}
