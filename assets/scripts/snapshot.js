// Draws an exported view from the parts that it was saved with. No server answers it.

const holders = screen.figures.roots.map(() => h("div"));
document.querySelector(".board").append(stage(holders));
Bokeh.embed.add_document_standalone(Bokeh.Document.from_json(screen.figures), document.body, holders);
fillFooter(Promise.resolve());
