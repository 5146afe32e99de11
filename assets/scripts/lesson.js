// The lesson beside the lab.

/** @import { Properties } from "./dom.js" */
/** @import { Lesson, Paragraph, Request } from "./messages" */
import { html, refill } from "./dom.js";
import { ask } from "./requests.js";
import { watch } from "./state.js";

/** @param {Paragraph} paragraph */
const styled = (paragraph) => paragraph.map(([tag, text]) => (tag ? html(tag, {}, text) : text));

/** @param {Paragraph[]} prose */
const paragraphs = (prose = []) => prose.map((paragraph) => html("p", {}, ...styled(paragraph)));

/** @type {(label: string, request: Request, more?: Properties<HTMLButtonElement>) => HTMLElement} */
const button = (label, request, more) =>
  html("button", { className: "button", value: label, onclick: () => ask(request), ...more }, label);

/** @type {(lesson: Lesson, index: number) => Request} */
const toStep = ({ name }, index) => ({ kind: "lesson", place: `${name}.${index + 1}` });

/** @param {Lesson} lesson */
function titleAndSteps(lesson) {
  const close = button(
    "×",
    { kind: "lesson", place: "" },
    { className: "plain close", "aria-label": "Close the lesson" },
  );
  const dots = lesson.steps.map((title, index) => {
    const about = {
      title,
      "aria-label": `Step ${index + 1}: ${title}`,
      ariaCurrent: index === lesson.index ? "step" : null,
    };
    return button(String(index + 1), toStep(lesson, index), { className: "dot", ...about });
  });
  return [
    html("div", { className: "head" }, html("span", { className: "name" }, lesson.title), close),
    html("div", { className: "dots" }, ...dots),
  ];
}

/** @param {Lesson} lesson */
function questionBox({ question, choices = [], is_task, is_open }) {
  if (!question?.length) return "";
  const answers = choices.map(([words, mark], index) => {
    const onclick = () => ask({ kind: "choose", index });
    return html("button", { className: `choice ${mark}`, disabled: !is_open, onclick }, ...styled(words.flat()));
  });
  const attempts = html("div", { className: "head" });
  if (is_task && is_open)
    attempts.append(
      button("Check", { kind: "check" }, { className: "button main" }),
      button("Show me", { kind: "solution" }),
    );
  return html("div", { className: "asking" }, ...paragraphs(question), ...answers, attempts);
}

/** @param {Lesson} lesson */
function onwardButton(lesson) {
  const { index, steps, next, is_open } = lesson;
  const look = { className: is_open ? "button" : "button main", value: "onward", title: next[1] ?? "" };
  if (index + 1 < steps.length) return button("Next", toStep(lesson, index + 1), look);
  if (next.length) return button("Next lesson", { kind: "lesson", place: next[0] }, look);
  return button("Finish", { kind: "page", page: "home" }, look);
}

/** @param {HTMLElement} panel */
export function fillLessonPanel(panel) {
  const top = html("div", { className: "top" });
  const text = html("div");
  const outcome = html("div", { className: "outcome", "aria-live": "polite" });
  const body = html("div", { className: "body scrolls", tabIndex: 0 }, text, outcome);
  const turn = html("div", { className: "turn" });
  panel.append(top, body, turn);
  let shownStep = "";

  watch("lesson", (lesson) => {
    panel.hidden = !lesson.name;
    if (!lesson.name) {
      shownStep = "";
      return;
    }
    const { name, steps, index, mistake, verdict: [verdict, verdictWords] = ["", ""] } = lesson;
    const hadFocus = panel.contains(document.activeElement);
    refill(top, ...titleAndSteps(lesson));
    const words = mistake ? [html("p", { className: "problem" }, mistake)] : paragraphs(lesson.text);
    refill(text, html("h2", {}, steps[index]), ...words, questionBox(lesson));

    outcome.dataset.verdict = verdict;
    outcome.replaceChildren(...paragraphs(lesson.feedback), ...paragraphs(lesson.explanation));
    if (verdictWords) {
      const first = outcome.firstElementChild ?? outcome.appendChild(html("p"));
      first.prepend(html("strong", { className: "verdict" }, verdictWords), " ");
    }

    const onward = onwardButton(lesson);
    const back = button("Back", toStep(lesson, index - 1), { disabled: index === 0 });
    refill(turn, back, button("Reset step", toStep(lesson, index), { className: "plain" }), onward);
    if (shownStep !== `${name}.${index}`) {
      shownStep = `${name}.${index}`;
      body.scrollTop = 0;
      scrollTo(0, 0);
    } else if (verdict) outcome.scrollIntoView({ block: "nearest" });
    if (hadFocus && !panel.contains(document.activeElement)) onward.focus({ preventScroll: true });
  });
}
