// The result in words, and the formula in use.

// Bokeh's own MathJax draws SVG and so needs no fonts. It is large, so the plots do not wait for it.
function loadTypesetter() {
  return new Promise((onload) => {
    const load = () => document.head.append(h("script", { src: "static/js/bokeh-mathjax.min.js", onload }));
    (window.requestIdleCallback ?? setTimeout)(load);
  }).then(() => Bokeh.require("models/text/mathjax/index"));
}

export function render({ model }) {
  const reading = h("p", { className: "words", role: "status" });
  const formula = h("div", { className: "formula", role: "math" });
  const typesetter = loadTypesetter();
  follow(model, "text", () => (reading.textContent = model.text));
  follow(model, "formula", async () => {
    const { tex2svg } = await typesetter;
    formula.ariaLabel = model.formula;
    formula.replaceChildren(model.formula && tex2svg(model.formula, { display: true }).firstChild);
  });
  return h("div", { className: "footing" }, reading, formula);
}
