// What a presenter's page and a student's page both do during a class.

import { ask } from "./requests.js";
import { watch } from "./state.js";

/** @type {(() => void)[]} */
const pauseListeners = [];

watch("refreshes", () => ask({ kind: "refresh" }));
watch("is_paused", () => pauseListeners.forEach((listener) => listener()));

/** @param {() => void} listener It is called when the class is paused, and when it continues. */
export const watchPause = (listener) => pauseListeners.push(listener);
