// A student's own answer. It waits in the tab's storage, and is sent again, until the server confirms it.

/** @import { LiveQuestion, OwnAnswer } from "./question_messages" */
import { call } from "./class_loader.js";
import { messageOf } from "./class_membership.js";
import { liveQuestion } from "./question_card.js";
import { parts, watch } from "./state.js";
import { storeRecord, storedRecord } from "./stored_records.js";

const [STORED_AS, VERSION, RETRY_MS] = ["unconfirmed answer", 1, 1500];

/** @type {OwnAnswer | null} */
let confirmed = null;
/** @type {OwnAnswer | null} */
let unconfirmed = storedRecord(STORED_AS, VERSION);
/** Why the latest answer was refused or is delayed. It is shown until the question moves on. */
let problem = { moment: "", text: "" };
let isSending = false;
let onChange = () => {};

/**
 * Names the present round and stage, together with the id of a question.
 * @param {string} id
 */
const momentOf = (id) => `${id} ${liveQuestion()?.round} ${liveQuestion()?.stage}`;

/** @param {OwnAnswer | null} answer */
function keep(answer) {
  unconfirmed = answer;
  storeRecord(STORED_AS, VERSION, answer);
}

/** @type {(answer: OwnAnswer | null, round: { id: string, round: number }) => OwnAnswer | null} */
const inRound = (answer, { id, round }) => (answer?.id === id && answer.round === round ? answer : null);

/**
 * The reply and the part both tell of an answer, in either order. Only the part has its mark.
 * @param {OwnAnswer} answer
 */
function confirm(answer) {
  const known = inRound(confirmed, answer);
  if (known?.serial === answer.serial) confirmed = { ...known, ...answer };
  else if (!known || known.serial < answer.serial) confirmed = answer;
}

/** @param {LiveQuestion} question */
export const answerTo = (question) => ({
  confirmed: inRound(confirmed, question),
  unconfirmed: inRound(unconfirmed, question),
  problem: problem.moment === momentOf(question.id) ? problem.text : "",
});

/**
 * @param {LiveQuestion} question
 * @param {string} answer
 */
export function giveAnswer(question, answer) {
  const serial = 1 + Math.max(...[confirmed, unconfirmed].map((each) => inRound(each, question)?.serial ?? 0));
  keep({ id: question.id, round: question.round, answer, serial });
  problem.text = "";
  onChange();
  sendUnconfirmed();
}

/** Sends the waiting answer until it is confirmed or refused. A newer answer takes its place meanwhile. */
export async function sendUnconfirmed() {
  if (isSending) return;
  isSending = true;
  while (unconfirmed) {
    const answer = unconfirmed;
    let mayRetry = false;
    try {
      const saved = { ...answer, ...(await call("answer", answer)) };
      if (!confirmed || confirmed.id !== saved.id || confirmed.round <= saved.round) confirm(saved);
      problem.text = "";
    } catch (error) {
      mayRetry = (error instanceof Error && Boolean(error.cause)) || parts.is_paused === true;
      problem = {
        moment: momentOf(answer.id),
        text: mayRetry ? "Your answer is not saved yet. The page keeps trying." : messageOf(error),
      };
    }
    if (!mayRetry && unconfirmed === answer) keep(null);
    onChange();
    if (mayRetry) await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (1 + Math.random())));
  }
  isSending = false;
}

/** @param {() => void} listener Is called whenever `answerTo` may give something new. */
export function watchAnswer(listener) {
  onChange = listener;
  watch("own_answer", (answer) => {
    if (answer.id !== undefined) confirm(answer);
    onChange();
  });
}
