export function render({ model }) {
  const links = model.labs.map(({ key, title }) => {
    const link = h("a", { href: `?lab=${key}`, "data-key": key }, title);
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      ask({ kind: "lab", key });
    };
    return link;
  });
  follow(model, "current", () => {
    for (const link of links) link.ariaCurrent = link.dataset.key === model.current ? "page" : null;
  });
  return h("nav", { "aria-label": "Labs" }, ...links);
}
