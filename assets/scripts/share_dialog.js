// The share dialog: the page's link, and its QR code.

import { addDialog, copyButton } from "./dialogs.js";
import { html, svg } from "./dom.js";
import { ask } from "./requests.js";
import { watch } from "./state.js";
import { zoomFields } from "./zoom.js";

/** @param {string[]} rows Each is made of 0 for white and 1 for black. */
export function qrCode(rows) {
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`),
  );
  const size = rows.length;
  return svg(
    "svg",
    {
      viewBox: `0 0 ${size} ${size}`,
      role: "img",
      "aria-label": "The link as a QR code",
      "shape-rendering": "crispEdges",
    },
    svg("rect", { width: size, height: size, fill: "#fff" }),
    svg("path", { d: runs.join(""), fill: "#000" }),
  );
}

/** @param {HTMLElement} opener */
export function addShareDialog(opener) {
  const body = html("div", { className: "share" });
  const dialog = addDialog("Share", body);
  watch("share", (share) => {
    if (share.link === undefined) {
      if (!dialog.open) body.replaceChildren();
      return;
    }
    const { link, code, lacks_file, step } = share;
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    const cautions = [
      !code && "This link is too long for a QR code.",
      lacks_file &&
        "The link does not contain your data, so anyone who opens it needs your file. To send both, save a workspace.",
      ...share.cautions,
      isLocal && "This link works only on this computer. For a class, run “smoothlab serve --address 0.0.0.0”.",
    ];
    body.replaceChildren(
      code ? qrCode(code) : "",
      html(
        "div",
        {},
        html("p", {}, "This link opens the same view, with the same settings and the same sample."),
        html("p", { className: "paragraph", tabIndex: 0 }, link),
        html(
          "div",
          { className: "head" },
          copyButton("Copy the link", link),
          step && copyButton("Copy as a lesson step", step),
        ),
        ...cautions.map((caution) => (caution ? html("p", { className: "notice" }, caution) : "")),
      ),
    );
  });
  opener.onclick = () => {
    ask({ kind: "share", base: location.origin + location.pathname, zoom: zoomFields() });
    dialog.showModal();
  };
}
