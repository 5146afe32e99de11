// Talks to the server's classroom, and loads the classroom's scripts for a visitor who needs them.

/** @import { Arrival, ClassReply } from "./class_messages" */
import { find, html } from "./dom.js";
import { watch } from "./state.js";
import { stored } from "./storage.js";

/** @type {Map<number, (reply: ClassReply) => void>} */
const awaited = new Map();
let tickets = 0;

/** @type {{ send(message: object): void, loadModules(sources: Record<string, string>): Promise<any> }} */
let page;

/**
 * Asks for an action, without waiting in the page's queue. A refusal rejects, with `cause` true if it may pass.
 * @param {string} action
 * @param {object} [fields]
 * @returns {Promise<any>}
 */
export function call(action, fields) {
  return new Promise((resolve, reject) => {
    awaited.set(++tickets, ({ result, problem, may_retry }) =>
      problem ? reject(new Error(problem, { cause: may_retry })) : resolve(result),
    );
    page.send({ ...fields, kind: "class", action, ticket: tickets });
  });
}

/** @type {(action: string, fields?: object) => void} Sends one of the server's `SIGNALS`, which get no reply. */
export const signal = (action, fields) => page.send({ ...fields, kind: "class", action });

/** @type {Record<string, Promise<any>>} */
const entries = {};

/**
 * Loads one of the entries in dashboard/classroom/scripts.py, and gives its exports.
 * @param {string} entry
 */
export const loadEntry = (entry) =>
  (entries[entry] ??= call("load", { entry }).then(({ modules, styles }) => {
    for (const [name, text] of Object.entries(styles)) {
      if (!document.getElementById(`${name}.css`)) document.head.append(html("style", { id: `${name}.css` }, text));
    }
    return page.loadModules(modules);
  }));

/** @returns {Arrival} */
function takeArrival() {
  let text = document.documentElement.dataset.arrival;
  delete document.documentElement.dataset.arrival;
  try {
    text ??= sessionStorage.smoothlabArrival;
    delete sessionStorage.smoothlabArrival;
  } catch {}
  return JSON.parse(text ?? "{}");
}

/**
 * Enters any class first, because a class may decide what the page shows, and then opens the page.
 * @param {typeof page} connection
 * @param {() => void} openPage
 */
export function connectClassroom(connection, openPage) {
  page = connection;
  watch("class_reply", (reply) => {
    awaited.get(reply.ticket)?.(reply);
    awaited.delete(reply.ticket);
  });
  /** @type {(entry: string, arrival: Arrival) => Promise<void>} */
  const start = (entry, arrival) => loadEntry(entry).then((module) => module.start(arrival));
  const arrival = takeArrival();
  const entry = "key" in arrival ? "class_instructor" : "code" in arrival ? "class_student" : stored("class entry");
  if (entry) Promise.race([start(entry, arrival), new Promise((done) => setTimeout(done, 8000))]).finally(openPage);
  else openPage();
  find(".join").onsubmit = (event) => {
    event.preventDefault();
    start("class_student", { code: find(".join input", HTMLInputElement).value });
  };
}
