export function render({ model }) {
  const list = h("ul", { "aria-label": "Notices", "aria-live": "polite" });
  follow(model, "notes", () =>
    list.replaceChildren(...model.notes.map(({ tone, text }) => h("li", { className: tone }, text))),
  );
  return list;
}
