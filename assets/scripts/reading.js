// The footer: the result in words, the formula in use, and the notices.

// Bokeh's own MathJax draws SVG and so needs no fonts. It is large, so it is fetched only after the first plots are drawn.
async function loadTypesetter() {
  await new Promise((resolve) => document.addEventListener("smoothlab:drawn", resolve, { once: true }));
  const isDrawn = (figure) => Bokeh.index.get(figure)?.has_finished();
  const figures = () => Bokeh.documents.at(-1).roots();
  do await new Promise((resolve) => setTimeout(resolve, 50));
  while (!figures().every(isDrawn));
  await new Promise((onload) => document.head.append(h("script", { src: "static/js/bokeh-mathjax.min.js", onload })));
}

function fillFooter(loaded) {
  const [words, formula, notes] = [".words", ".formula", ".notes"].map((part) => document.querySelector(`footer ${part}`));
  const typesetter = loaded.then(() => Bokeh.require("models/text/mathjax/index"));
  // The footer grows with its notices, but not in mid-drag, where that would shake the plots.
  const footer = notes.parentElement;
  addEventListener("pointerdown", () => (footer.style.height = `${footer.offsetHeight}px`));
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (footer.style.height = ""));
  follow("reading", (reading) => (words.textContent = reading));
  follow("formula", async (tex) => {
    const { tex2svg } = await typesetter;
    formula.ariaLabel = tex;
    // Each part is drawn alone, so that a narrow screen can wrap them.
    const parts = tex.split(/\\qquad/).filter((part) => part.trim());
    formula.replaceChildren(...parts.map((part) => tex2svg(part, { display: true }).firstChild));
    for (const part of formula.children) part.setAttribute("aria-hidden", true);
  });
  follow("notes", (list) => {
    const items = () => list.map(([tone, text, offers]) => h("li", { className: tone }, text, ...offers.map(offer)));
    refill(notes, ...items());
    document.querySelector(".home .notes")?.replaceChildren(...(screen.parts.room.page === "home" ? items() : []));
    // On a phone the footer lies below the screen, where a refusal would go unseen.
    [...document.querySelectorAll(".notes .problem")].find((each) => each.offsetParent)?.scrollIntoView({ block: "nearest" });
  });
}
