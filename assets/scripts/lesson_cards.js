// The student's progress on the home page: on each lesson's card, and as a link to where they stopped.

/** @import { LessonRecord, Progress } from "./lesson_record.js" */
import { html } from "./dom.js";
import { on } from "./events.js";
import { clearProgress, countSuccesses, readProgress } from "./lesson_record.js";
import { parts } from "./state.js";

/** @param {LessonRecord} record */
function meterAndWords({ questions, answers, has_reached_recap }) {
  const isFinished = has_reached_recap && answers.length === questions;
  const meter = html("span", { className: isFinished ? "meter finished" : "meter" });
  meter.style.setProperty("--share", String(isFinished ? 1 : answers.length / (questions || 1)));
  const marked = answers.filter(({ result }) => result !== "written").length;
  if (isFinished) return [meter, marked ? `Finished: ${countSuccesses(answers)} of ${marked} correct` : "Finished"];
  if (!questions) return [meter, "Started"];
  return [meter, `${answers.length} of ${questions} answered`];
}

/** @param {NonNullable<Progress["resume"]>} resume */
function resumeLink({ name, title, step }) {
  return html(
    "a",
    {
      className: "resume",
      href: `?${new URLSearchParams({ lesson: `${name}.${step}` })}`,
      "data-start": `${name}.${step}`,
    },
    html("strong", {}, "Continue where you stopped"),
    " ",
    html("span", {}, `${title}, step\u00a0${step}`),
  );
}

function clearButton() {
  function onclick() {
    if (confirm("Clear your progress in all lessons?")) clearProgress();
  }
  return html("button", { className: "plain", onclick }, "Clear my progress");
}

export function showProgressOnHomePage() {
  let shown = "";
  function update() {
    const progress = readProgress();
    // Elements that stay in place keep the focus, and any click that is under way.
    if (JSON.stringify(progress) === shown) return;
    shown = JSON.stringify(progress);
    const { lessons, resume } = progress;
    const cards = [...document.querySelectorAll("a")].filter((link) => link.dataset.lesson);
    for (const card of cards) {
      const record = lessons.find(({ name }) => name === card.dataset.lesson);
      card.querySelector(".progress")?.replaceChildren(...(record ? meterAndWords(record) : []));
    }
    const canResume = resume && cards.some((card) => card.dataset.lesson === resume.name);
    const ways = lessons.length ? [canResume ? resumeLink(resume) : "", clearButton()] : [];
    document.querySelector("[data-continue]")?.replaceChildren(...ways);
  }
  update();
  on("idle", () => parts.display?.page === "home" && update());
  addEventListener("storage", update);
}
