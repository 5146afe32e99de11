// Draws an exported view from the parts that it was saved with. No server answers it.

showBoard(document.querySelector(".board"));
fillFooter(Promise.resolve());
