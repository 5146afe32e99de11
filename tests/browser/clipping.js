// The search behind clipping.py. It measures what the browser draws, and uses none of the page's own scripts.
() => {
  const SLACK = 1.5;
  const SMALLEST_FORMULA = 0.7;
  const faults = new Set();
  const report = (text, fault) => faults.add(`“${text.trim().slice(0, 60)}” ${fault}`);
  const ruler = document.createElement("canvas").getContext("2d");

  // HTML

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const nameOf = (node) => [node.localName, ...node.classList].join(".");
  const isShown = (node) => node.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  function* elementsIn(root) {
    for (const node of root.querySelectorAll("*")) {
      yield node;
      if (node.shadowRoot) yield* elementsIn(node.shadowRoot);
    }
  }

  /** What cuts a rectangle that is drawn inside an element, if anything does. */
  function cutOf({ left, right, top, bottom }, element) {
    let position = "static";
    for (let box = element; box && box !== document.body && position !== "fixed"; box = parentOf(box)) {
      const style = getComputedStyle(box);
      if (style.display === "contents" || (position === "absolute" && style.position === "static")) continue;
      position = style.position;
      const edges = box.getBoundingClientRect();
      const isBeside = left < edges.left - SLACK || right > edges.right + SLACK;
      const isAboveOrBelow = top < edges.top - SLACK || bottom > edges.bottom + SLACK;
      if (style.overflowX !== "visible" && edges.width <= 1 && edges.height <= 1) return ""; // for screen readers
      if (isBeside && style.overflowX !== "visible") {
        if (["auto", "scroll"].includes(style.overflowX)) return `is hidden in ${nameOf(box)}, which scrolls sideways`;
        return `is cut by ${style.textOverflow === "ellipsis" ? "an ellipsis in" : "the side of"} ${nameOf(box)}`;
      }
      if (isBeside && box.matches("figure, button, .control")) return `runs out of ${nameOf(box)}`;
      if (["auto", "scroll"].includes(style.overflowY) && !box.closest("footer")) ({ top, bottom } = edges);
      else if (isAboveOrBelow && style.overflowY !== "visible") return `is cut by the top or bottom of ${nameOf(box)}`;
    }
    return left < -SLACK || right > document.documentElement.clientWidth + SLACK ? "is cut by the window's side" : "";
  }

  function checkWords(element) {
    const range = document.createRange();
    for (const node of element.childNodes) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      range.selectNodeContents(node);
      for (const { left, right, top, bottom, width, height } of range.getClientRects()) {
        const blank = height / 6; // a line's box is taller than its letters
        const cut = width && height && cutOf({ left, right, top: top + blank, bottom: bottom - blank }, element);
        if (cut) report(node.data, cut);
      }
    }
  }

  /** The browser does not say where a field's text lies, so the text is measured. */
  function checkField(field) {
    const isMenu = field.matches("select");
    const text = isMenu ? (field.selectedOptions[0]?.label ?? "") : field.value || field.placeholder;
    const style = getComputedStyle(field);
    ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    const arrow = isMenu && style.appearance !== "none" ? 18 : 0;
    const room = field.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrow;
    const isCut = ruler.measureText(text).width > room + SLACK;
    const cut = isCut ? `does not fit its ${field.localName}` : cutOf(field.getBoundingClientRect(), parentOf(field));
    if (text && cut) report(text, cut);
  }

  function checkFormula(picture) {
    const tex = picture.closest("[role=math]").ariaLabel ?? "";
    const edges = picture.getBoundingClientRect();
    const cut = cutOf(edges, parentOf(picture));
    if (cut) report(tex, cut);
    const { width, height } = getComputedStyle(picture);
    const scale = Math.min(
      parseFloat(width) / picture.width.baseVal.value,
      parseFloat(height) / picture.height.baseVal.value,
    );
    if (scale < SMALLEST_FORMULA) report(tex, "is shrunk too far to read");
  }

  for (const element of elementsIn(document.body)) {
    const box = getComputedStyle(element).display === "contents" ? parentOf(element) : element;
    if (!isShown(box)) continue;
    if (element.matches("select, input[type=text]")) checkField(element);
    else if (element.matches("[role=math] svg:not(svg svg)")) checkFormula(element);
    else if (!element.matches("option, textarea, svg *")) checkWords(element);
  }

  // Canvas

  /** Paints one part of a figure on a spare canvas, and returns each text with the corners of its ink. */
  function textsPaintedBy(part) {
    const [context, texts] = [document.createElement("canvas").getContext("2d"), []];
    context.fillText = (text, x, y) => {
      const ink = context.measureText(text);
      const [left, right] = [x - ink.actualBoundingBoxLeft, x + ink.actualBoundingBoxRight];
      const [top, bottom] = [y - ink.actualBoundingBoxAscent, y + ink.actualBoundingBoxDescent];
      const corner = (x, y) => context.getTransform().transformPoint({ x, y });
      const corners = [corner(left, top), corner(right, top), corner(right, bottom), corner(left, bottom)];
      if (text.trim()) texts.push({ text, corners });
    };
    part.paint(context);
    return texts;
  }

  const isWithin = ({ x, y }, { left, right, top, bottom }) =>
    left - SLACK <= x && x <= right + SLACK && top - SLACK <= y && y <= bottom + SLACK;

  /** Two rectangles, however they are turned, lie apart if they do so along one of their sides. */
  function overlap(first, second) {
    const sides = [first, second].flatMap(([a, b, c]) => [
      [b.x - a.x, b.y - a.y],
      [c.x - b.x, c.y - b.y],
    ]);
    return sides.every(([across, down]) => {
      const along = ({ x, y }) => (x * across + y * down) / Math.hypot(across, down);
      const [one, other] = [first.map(along), second.map(along)];
      return Math.min(...one) < Math.max(...other) && Math.min(...other) < Math.max(...one);
    });
  }

  /** The texts that a part was given to draw. An axis may skip numbers, but no names. */
  function textsGivenTo({ model }, frame) {
    if (!model.glyph) {
      const names = model.major_label_overrides instanceof Map ? [...model.major_label_overrides.values()] : [];
      return names.map((name) => name.text ?? name).filter((name) => /\p{L}/u.test(name));
    }
    const { x, y, text = [] } = model.data_source.data;
    const placeOf = (row) => ({ x: frame.x_scale.compute(x[row]), y: frame.y_scale.compute(y[row]) });
    return [...text].filter((_, row) => isWithin(placeOf(row), frame.bbox));
  }

  function checkFigure(view) {
    const where = `in the plot ${view.model.name}`;
    const canvas = { left: 0, top: 0, right: view.bbox.width, bottom: view.bbox.height };
    const drawn = [];
    for (const part of view.computed_renderer_views) {
      const isAxis = part.model.type.endsWith("Axis");
      if (!part.model.visible || (!isAxis && part.model.glyph?.type !== "Text")) continue;
      const texts = textsPaintedBy(part);
      for (const { text, corners } of texts) {
        if (!corners.every((corner) => isWithin(corner, isAxis ? canvas : view.frame.bbox)))
          report(text, `is cut by the ${isAxis ? "edge" : "frame"} ${where}`);
        for (const other of drawn) if (overlap(corners, other.corners)) report(text, `overlaps “${other.text}” ${where}`);
        drawn.push({ text, corners });
      }
      const letters = (text) => text.replace(/\s/g, "");
      const painted = letters(texts.map(({ text }) => text).join(""));
      for (const text of textsGivenTo(part, view.frame))
        if (!painted.includes(letters(text))) report(text, `is left out ${where}`);
      const title = part.model.axis_label?.text ?? "";
      if (title.endsWith("…")) report(title, `is cut by an ellipsis ${where}`);
    }
    const cut = cutOf(view.el.getBoundingClientRect(), parentOf(view.el));
    if (cut && drawn.length) report(view.model.name, cut);
  }

  for (const view of window.Bokeh?.index.roots ?? []) if (view.frame && isShown(view.el)) checkFigure(view);
  return [...faults];
}
