// The export dialog. The server makes every file but the pictures.

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const saveBytes = ({ name, content }) => save(name, new Blob([content], { type: "application/octet-stream" }));

function exportDialog(opener) {
  const body = h("div", { className: "exports" });
  const dialog = sheetDialog("Export", body);
  const button = (title, form, onclick) =>
    h("button", { className: "button", value: `${title} ${form}`, "aria-label": `${title}, as ${form}`, onclick }, form);
  const line = (title, buttons) => h("li", {}, h("span", {}, title), ...buttons);
  const section = (title, ...children) => h("div", { "data-section": title }, h("h3", {}, title), ...children);

  function lines(files, wanted) {
    const titles = new Map();
    for (const [section, title, form, name] of files) {
      if (section !== wanted) continue;
      const stem = name.split(".")[0];
      if (!titles.has(stem)) titles.set(stem, [title, []]);
      titles.get(stem)[1].push(button(title, form, () => ask({ kind: "export", names: [name] })));
    }
    return [...titles.values()].map(([title, buttons]) => line(title, buttons));
  }

  const withHand = h("input", { type: "checkbox", checked: true });
  const handOption = h("label", {}, withHand, "With the probe and handles");
  // One picture is drawn at a time, since each changes its figure for a moment.
  let drawn = Promise.resolve();

  function figure(caption, prefix, rewordings) {
    const reworded = (text) => rewordings.get(text) ?? text;
    const saver = (ending, picture) => () => {
      const paper = { reworded, withHand: withHand.checked || !hasHand(caption) };
      drawn = drawn.then(async () => save(`${prefix}${caption.name}.${ending}`, await picture(caption, paper))).catch(reportError);
    };
    const title = reworded(caption.title);
    return line(title, [button(title, "PNG", saver("png", pngOf)), button(title, "SVG", saver("svg", svgOf))]);
  }

  follow("exports", ({ files, prefix, rewordings, methods, problem }) => {
    if (!files) return body.replaceChildren(h("p", { className: problem ? "problem" : "hint", role: "alert" }, problem ?? "Preparing…"));
    const list = (...items) => h("ul", {}, ...items);
    const words = h("p", { className: "paragraph", tabIndex: 0 }, methods);
    const [download] = lines(files, "Methods");
    download?.append(copyButton("Copy", () => methods));
    const figures = screen.parts.captions.map((each) => figure(each, prefix, new Map(rewordings)));
    const option = screen.parts.captions.some(hasHand) ? [h("li", {}, handOption)] : [];
    refill(
      body,
      h(
        "div",
        {},
        section("Figures", list(...option, ...figures, ...lines(files, "Figures"))),
        section("Numbers", list(...lines(files, "Numbers"))),
      ),
      methods && h("div", {}, section("Code", list(...lines(files, "Code"))), section("Methods", list(download), words)),
    );
  });
  opener.onclick = () => {
    ask({ kind: "export", names: [] });
    dialog.showModal();
  };
}
