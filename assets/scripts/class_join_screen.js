// The screen that a projector shows while students join: the address, the code and the QR code.

/** @import { Invitation } from "./class_messages" */
import { call } from "./class_loader.js";
import { watchJoined, watchMembership } from "./class_membership.js";
import { addDialog, copyButton } from "./dialogs.js";
import { html } from "./dom.js";
import { qrCode } from "./share_dialog.js";
import { parts } from "./state.js";
import { storeRecord, storedRecord } from "./stored_records.js";

const [STORED_AS, VERSION] = ["join address", 1];

const CAUTIONS = {
  network: "",
  "this computer":
    "Phones cannot join yet, because this server listens only on this computer. Stop it, and start it with “smoothlab serve --address 0.0.0.0”. Your class will still be there.",
  unknown:
    "Phones cannot open “localhost”. Open your instructor link with this computer’s network address in its place.",
};

const body = html("div", { className: "invitation" });
const dialog = addDialog("Join the class", body);
const joined = html("p", { className: "joined", role: "status" });
dialog.classList.add("join-screen");

watchJoined((count) => {
  joined.replaceChildren(html("b", {}, String(count)), count === 1 ? " student has joined" : " students have joined");
});
watchMembership(({ role }) => role === "presenter" || dialog.close());

/** @param {string} code */
export const spacedCode = (code) => `${code.slice(0, 3)} ${code.slice(3)}`;

/** Phones try HTTPS first for a name, so only a numeric address can do without its "http://". */
const shortAddress = (/** @type {string} */ address) =>
  address.replace(/^https:\/\/|^http:\/\/(?=[\d.]+[:/])/, "").replace(/\/$/, "");

export async function showJoinScreen() {
  draw(await call("invitation", { base: location.origin + location.pathname }));
  if (!dialog.open) dialog.showModal();
}

/** @param {Invitation} invitation */
function draw(invitation) {
  const { code, ways, reach } = invitation;
  const way = ways.find(({ address }) => address === storedRecord(STORED_AS, VERSION)?.address) ?? ways[0];
  const options = ways.map(({ address }) =>
    html("option", { value: address, selected: address === way.address }, shortAddress(address)),
  );
  const menu = html("select", { "aria-label": "Address of this server" }, ...options);
  menu.onchange = () => {
    storeRecord(STORED_AS, VERSION, { address: menu.value });
    draw(invitation);
    body.querySelector("select")?.focus();
  };
  const done = html("button", { className: "button main", autofocus: true, onclick: () => dialog.close() }, "Continue");
  const address = shortAddress(way.address);
  body.style.setProperty("--characters", String(address.length));
  const steps = html(
    "div",
    {},
    html("h3", {}, parts.membership.role ? parts.membership.name : ""),
    CAUTIONS[reach] && html("p", { className: "notice" }, CAUTIONS[reach]),
    html("p", {}, "Scan the QR code, or go to"),
    html("p", { className: "address" }, address),
    html("p", {}, "and enter the code"),
    html("p", { className: "code" }, spacedCode(code)),
    joined,
    html("div", { className: "actions" }, done, copyButton("Copy the link", way.link), ways.length > 1 ? menu : ""),
  );
  body.replaceChildren(steps, qrCode(way.qr));
}
