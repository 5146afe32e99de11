// The box in which a student types a number or a free text. The server reads and marks the answer.

/** @import { Lesson } from "./messages" */
import { find, html } from "./dom.js";
import { answersTo } from "./lesson_record.js";
import { parts } from "./state.js";
import { storeRecord, storedRecord } from "./stored_records.js";

const DRAFT_VERSION = 1;

/** The button for this stands with those that lead on, where it is always in sight. */
export const submitTyped = () => find(".typed", HTMLFormElement).requestSubmit();

/** @type {(label: string, text: string) => HTMLElement[]} */
const line = (label, text) => (text ? [html("p", { className: "given" }, label, html("bdi", {}, text))] : []);

/**
 * Returns a function that makes a step's box, or its answers once they are given.
 * @param {(typed: string) => void} send
 */
export function answerBox(send) {
  /** @type {(lesson: Lesson) => HTMLElement[]} */
  return (lesson) => {
    const { box, is_open } = lesson;
    // The tab keeps a draft, so that it outlasts an answer that cannot be read, and a lost connection.
    const draft = `draft ${lesson.name} ${lesson.homework?.student?.number ?? ""} ${lesson.index}`;
    if (!box) return [];
    if (!is_open) {
      storeRecord(draft, DRAFT_VERSION, null);
      // A link does not hold a free text, so after a reload only the stored progress has it.
      const recorded = lesson.verdict?.[0] === "written" ? answersTo(lesson)[lesson.index]?.given : "";
      const label = parts.is_following && box.given ? "The presenter’s answer: " : "Your answer: ";
      return [...line(label, box.given || recorded || ""), ...line("Right answer: ", box.right)];
    }
    // A phone's keypad for numbers often has no minus sign, so this is a box for text.
    const entry =
      box.kind === "text"
        ? html("textarea", { dir: "auto" })
        : html("input", { type: "text", autocomplete: "off", placeholder: "A number" });
    const value = storedRecord(draft, DRAFT_VERSION)?.text ?? "";
    Object.assign(entry, { className: "entry", ariaLabel: "Your answer", value, required: true });
    entry.oninput = () => storeRecord(draft, DRAFT_VERSION, { text: entry.value });
    const form = html("form", { className: "typed" }, entry, box.unit);
    form.onsubmit = (event) => {
      event.preventDefault();
      send(entry.value);
    };
    return box.problem ? [form, html("p", { className: "problem", role: "alert" }, box.problem)] : [form];
  };
}
