// Takes a file that the visitor chooses, drops or pastes.

import { find } from "./dom.js";
import { ask } from "./requests.js";

let uploads = 0;

/** @type {(file: File | undefined, pasted?: boolean) => void} */
function upload(file, pasted = false) {
  if (file) ask({ kind: "file", file, upload: ++uploads, offset: 0, pasted });
}

/** @param {ClipboardEvent} event */
function takePasted(event) {
  // A spreadsheet puts a picture of the cells on the clipboard too, so the text goes first.
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const [target] = event.composedPath();
  if (target instanceof HTMLTextAreaElement) return;
  if (/[\r\n]/.test(text.trim())) {
    event.preventDefault();
    upload(new File([text], "pasted.txt"), true);
  } else if (!(target instanceof HTMLInputElement)) {
    upload(event.clipboardData?.files[0]);
  }
}

/** @param {DragEvent} event */
function takeDragged(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.toggleAttribute("data-dropping", event.type === "dragover");
  if (event.type === "drop") upload(event.dataTransfer.files[0]);
}

export function acceptFiles() {
  const input = find("[type=file]", HTMLInputElement);
  function takeChosen() {
    upload(input.files?.[0]);
    input.value = "";
  }
  input.onchange = takeChosen;
  takeChosen(); // a file may have been chosen before this script had loaded
  addEventListener("paste", takePasted);
  addEventListener("dragover", takeDragged);
  addEventListener("dragleave", takeDragged);
  addEventListener("drop", takeDragged);
}
