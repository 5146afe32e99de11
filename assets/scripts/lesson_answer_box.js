// The box in which a student types a number or a free text. The server reads and marks the answer.

/** @import { Lesson } from "./messages" */
import { html } from "./dom.js";
import { answersTo } from "./lesson_record.js";

/** @type {(label: string, text: string) => HTMLElement[]} */
const line = (label, text) => (text ? [html("p", { className: "given" }, label, html("bdi", {}, text))] : []);

/**
 * Returns a function that makes a step's box, or its answers once they are given.
 * @param {(typed: string) => void} send
 */
export function answerBox(send) {
  /** What was typed stays in the box when an answer cannot be read. */
  let draft = "";

  /** @type {(lesson: Lesson, isNewStep: boolean) => HTMLElement[]} */
  return (lesson, isNewStep) => {
    const { box, is_open } = lesson;
    if (isNewStep || !is_open) draft = "";
    if (!box) return [];
    if (!is_open) {
      // A link does not hold a free text, so after a reload only the stored progress has it.
      const stored = lesson.verdict?.[0] === "written" ? answersTo(lesson)[lesson.index]?.given : "";
      return [...line("Your answer: ", box.given || stored || ""), ...line("Right answer: ", box.right)];
    }
    // A phone's keypad for numbers often has no minus sign, so this is a box for text.
    const entry =
      box.kind === "text"
        ? html("textarea", { dir: "auto" })
        : html("input", { type: "text", autocomplete: "off", placeholder: "A number" });
    Object.assign(entry, { className: "entry", ariaLabel: "Your answer", value: draft, required: true });
    entry.oninput = () => (draft = entry.value);
    const form = html(
      "form",
      { className: "typed" },
      entry,
      box.unit,
      html("button", { className: "button main" }, "Submit"),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      send(entry.value);
    };
    return box.problem ? [form, html("p", { className: "problem", role: "alert" }, box.problem)] : [form];
  };
}
