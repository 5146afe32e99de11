// A table of normal components, each with a slider for its weight, its mean and its sd.

const MIXTURE_COLUMNS = [
  { label: "Weight", min: 0.05, max: 1, step: 0.05 },
  { label: "Mean", min: -4, max: 4, step: 0.1 },
  { label: "sd", min: 0.05, max: 2, step: 0.05 },
];

function mixture(spec, set) {
  let rows = [];
  const texts = () => rows.map(({ cells }) => cells.map(({ box }) => box.value).join(","));

  function cell({ label, ...bounds }, index) {
    const about = `${label} of component ${index + 1}`;
    const box = h("input", { type: "text", "aria-label": `${about}, typed` });
    const range = h("input", { type: "range", "aria-label": about, ...bounds });
    const place = (value) => {
      range.value = value;
      const share = (range.value - bounds.min) / (bounds.max - bounds.min);
      range.style.setProperty("--filled", `${100 * share}%`);
    };
    range.oninput = () => {
      place((box.value = range.value));
      set(...texts());
    };
    box.oninput = () => (box.dataset.typing = "");
    box.onblur = () => delete box.dataset.typing;
    box.onchange = () => {
      delete box.dataset.typing;
      set(...texts());
    };
    const show = (value) => "typing" in box.dataset || place((box.value = value));
    return { node: h("div", { className: "track" }, box, range), box, show };
  }

  function row(index) {
    const cells = MIXTURE_COLUMNS.map((column) => cell(column, index));
    const onclick = () => set(...texts().toSpliced(index, 1));
    const remove = h("button", { className: "plain", "aria-label": `Remove component ${index + 1}`, onclick }, "×");
    return { cells, remove };
  }

  const add = h("button", { className: "plain", onclick: () => set(...texts(), "0.2,0,0.2") }, "Add a component");
  const grid = h("div", { className: "mixture" });
  return {
    node: h("div", {}, h("div", { className: "head" }, name(spec), add), grid),
    update({ components }, waiting) {
      if (waiting) return;
      if (components.length !== rows.length) {
        rows = components.map((_, index) => row(index));
        grid.replaceChildren(
          ...[...MIXTURE_COLUMNS, { label: "" }].map(({ label }) => h("span", { className: "hint" }, label, " ")),
          ...rows.flatMap(({ cells, remove }) => [...cells.map(({ node }) => node), remove]),
        );
      }
      add.hidden = rows.length >= spec.most;
      rows.forEach(({ cells, remove }, index) => {
        remove.disabled = rows.length === 1;
        cells.forEach(({ show }, column) => show(components[index][column]));
      });
    },
  };
}
