// Draws an exported view from the parts that it was saved with. No server answers it.

const holders = screen.figures.map(() => h("div"));
document.querySelector(".board").append(stage(holders));
screen.figures.forEach((figure, index) => Bokeh.embed.embed_item(figure, holders[index]));
fillFooter(Promise.resolve());
