// The instructor's list of a class's questions. The results of one reach the browser only when it is unfolded.

/** @import { PastQuestion } from "./question_messages" */
import { call } from "./class_loader.js";
import { messageOf } from "./class_membership.js";
import { html } from "./dom.js";
import { styled } from "./lesson_elements.js";
import { resultsOf } from "./question_results.js";

/**
 * Makes a folded part that loads its content each time it is unfolded.
 * @param {(Node | string)[]} summary
 * @param {(reload: () => void) => Promise<HTMLElement[]>} load
 */
function folded(summary, load) {
  const content = html("div");
  const node = html("details", {}, html("summary", {}, ...summary), content);
  async function reload() {
    const failed = (/** @type {unknown} */ error) => [html("p", { className: "problem" }, messageOf(error))];
    content.replaceChildren(...(node.open ? await load(reload).catch(failed) : []));
  }
  node.ontoggle = reload;
  return node;
}

/** @param {PastQuestion} question */
function record({ id, words, asked, is_ended }) {
  const time = new Date(1000 * asked).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const summary = [
    html("bdi", {}, ...styled(words.flat())),
    html("small", {}, is_ended ? ` ${time}` : " on the screens now"),
  ];
  return folded(summary, async (reload) => {
    const hide = (/** @type {string} */ text) => call("hide text", { id, text }).finally(reload);
    return resultsOf(await call("read question", { id }), { hide });
  });
}

/** @param {string} id That of the class. */
export function pastQuestions(id) {
  const node = folded(["Past questions"], async () => {
    /** @type {PastQuestion[]} */
    const questions = await call("list questions", { id });
    return questions.length ? questions.map(record) : [html("p", {}, "This class has not been asked a question yet.")];
  });
  node.className = "past-questions";
  return node;
}
