// The share dialog.

function qrCode(rows) {
  const d = rows.flatMap((row, y) => [...row.matchAll(/1+/g)].map((run) => `M${run.index} ${y}h${run[0].length}v1h-${run[0].length}z`));
  const size = { width: rows.length, height: rows.length };
  const about = { viewBox: `0 0 ${rows.length} ${rows.length}`, role: "img", "aria-label": "The link as a QR code", "shape-rendering": "crispEdges" };
  return svg("svg", about, svg("rect", { ...size, fill: "#fff" }), svg("path", { d: d.join(""), fill: "#000" }));
}

function shareDialog(opener) {
  const body = h("div", { className: "share" });
  const dialog = sheetDialog("Share", body);
  follow("share", ({ link, code, lacks_file, step }) => {
    if (!link) return dialog.open || body.replaceChildren();
    const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
    const cautions = [
      !code && "This link is too long for a QR code.",
      lacks_file && "The link does not hold your file. Whoever opens it is asked for that.",
      isLocal && "Only this computer can open a localhost link. For a class, serve with --address and --origin.",
    ];
    body.replaceChildren(
      code ? qrCode(code) : "",
      h(
        "div",
        {},
        h("p", {}, "Whoever opens this link sees what you see, on the same sample."),
        h("p", { className: "paragraph", tabIndex: 0 }, link),
        h("div", { className: "head" }, copyButton("Copy the link", () => link), step && copyButton("Copy this state as a step", () => step)),
        ...cautions.filter(Boolean).map((caution) => h("p", { className: "notice" }, caution)),
      ),
    );
  });
  opener.onclick = () => {
    ask({ kind: "share", base: location.origin + location.pathname, zoom: zoomFields() });
    dialog.showModal();
  };
}
