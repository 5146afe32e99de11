// Taps, drags and boxes on a plot, by mouse, finger or keyboard. They join the controls' queue.

const GRIP_PX = 16;
const FINGER_GRIP_PX = 26;
// A tap this near to a handle is on it. It is less than the grip, to leave room for taps between handles.
const TAP_PX = 10;
const FINGER_TAP_PX = 16;
const SLOP_PX = 4;
const KEY_STEPS = 60;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// One plot's geometry, in pixels from its figure's corner.
function surfaceOf(name) {
  const view = figureNamed(name);
  if (!view) return null;
  const { bbox, x_scale, y_scale } = view.frame;
  const placesOf = (tag) => {
    const data = view.model.renderers.find(({ tags }) => tags.includes(tag))?.data_source.data;
    return Array.from(data?.x ?? [], (x, row) => [x_scale.compute(x), data.y && y_scale.compute(data.y[row])]);
  };
  const corner = view.el.getBoundingClientRect();
  const inData = ([across, down]) => [x_scale.invert(across), y_scale.invert(down)];
  return {
    bbox,
    corner,
    placesOf,
    inData,
    isZooming: view.model.toolbar.tools.some(({ active }) => active),
    under: ({ clientX, clientY }) => [clientX - corner.left, clientY - corner.top],
    // The nearest handle's row, place and distance. A rule is as near as its x is.
    nearest: ([across, down]) =>
      placesOf("handles")
        .map(([x, y = down], row) => ({ row, place: [x, y], away: Math.hypot(x - across, y - down) }))
        .reduce((best, each) => (each.away < best.away ? each : best), { away: Infinity }),
    send(request, place) {
      const [x, y] = inData(place);
      ask({ ...request, lab: screen.parts.lab, name, x, y });
    },
    tap(place, reach = TAP_PX) {
      const handle = this.nearest(place);
      this.send({ kind: "tap" }, handle.away < reach ? handle.place : place);
    },
  };
}

function followPointer(frame, caption) {
  let gesture = null;
  const listen = (type, handle) => frame.addEventListener(type, handle, { capture: true, passive: false });
  listen("pointerdown", (event) => {
    const { name, drags, brushes } = caption();
    const surface = event.isPrimary && event.button === 0 && surfaceOf(name);
    const start = surface && surface.under(event);
    if (!start || surface.isZooming || !surface.bbox.contains(...start)) return (gesture = null);
    const { row, away } = surface.nearest(start);
    const grips = drags && away < (event.pointerType === "touch" ? FINGER_GRIP_PX : GRIP_PX);
    const request = grips ? { kind: "drag", index: row } : brushes && { kind: "drag", start: surface.inData(start) };
    gesture = { surface, start, request, grips, moved: false };
  });
  // A finger on a handle drags it. Elsewhere it scrolls, unless it sets off sideways.
  listen("touchmove", (event) => gesture?.grips && event.preventDefault());
  listen("pointermove", (event) => {
    if (!gesture || !event.buttons) return;
    const { surface, start, request } = gesture;
    const place = surface.under(event);
    gesture.moved ||= Math.hypot(place[0] - start[0], place[1] - start[1]) > SLOP_PX;
    if (gesture.moved && request) surface.send(request, place);
  });
  listen("pointerup", ({ pointerType }) => {
    const reach = pointerType === "touch" ? FINGER_TAP_PX : TAP_PX;
    if (gesture && !gesture.moved && caption().taps) gesture.surface.tap(gesture.start, reach);
    gesture = null;
  });
  listen("pointercancel", () => (gesture = null));
}

// Safari starts a selection where a drag first meets text, even if it began in a plot.
function keepTextUnselected(frame) {
  frame.addEventListener("pointerdown", () => {
    const pressed = new AbortController();
    const { signal } = pressed;
    for (const root of [document, frame.getRootNode()]) root.addEventListener("selectstart", (event) => event.preventDefault(), { signal });
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => pressed.abort(), { signal, capture: true });
  }, { capture: true });
}

function keyHelp({ taps, slides, drags, brushes }) {
  const space = drags ? "Space picks up the nearest handle, and lets go" : brushes && "Space starts and ends a box";
  return slides ? "← and → move the marker; with Shift, faster." : [taps || space ? "Arrows move the cross" : "", taps && "Enter taps", space].filter(Boolean).join("; ");
}

// The keyboard moves a cross, which does what the pointer would.
function followKeys(frame, caption) {
  const cross = frame.appendChild(h("span", { className: "cross", hidden: true }));
  let place = null;
  let holding = null;
  frame.addEventListener("focusin", (event) => frame.classList.toggle("keyed", event.composedPath()[0].matches(":focus-visible")));
  frame.addEventListener("focusout", () => {
    frame.classList.remove("keyed");
    [cross.hidden, place, holding] = [true, null, null];
  });
  frame.addEventListener("keydown", (event) => {
    const { name, taps, slides, drags, brushes } = caption();
    const isOurs = (event.key in ARROWS || [" ", "Enter"].includes(event.key)) && keyHelp(caption());
    if (!isOurs || event.altKey || !event.composedPath()[0].matches(".bk-events")) return;
    event.preventDefault();
    frame.classList.add("keyed");
    const surface = surfaceOf(name);
    const { left, right, top, bottom, width, height, hcenter, vcenter } = surface.bbox;
    place ??= [surface.placesOf("probe")[0]?.[0] ?? hcenter, vcenter];
    if (event.key === "Enter") {
      if (taps) surface.tap(place);
    } else if (event.key === " ") {
      const handle = drags && !holding && surface.nearest(place);
      if (handle?.place) [holding, place] = [{ kind: "drag", index: handle.row }, handle.place];
      else holding = brushes && !holding ? { kind: "drag", start: surface.inData(place) } : null;
    } else {
      const [across, down] = ARROWS[event.key].map((step) => (step * (event.shiftKey ? 6 : 1)) / KEY_STEPS);
      const within = (value, low, high) => Math.min(Math.max(value, low), high);
      place = [within(place[0] + across * width, left, right), within(place[1] + down * height, top, bottom)];
      if (holding || (slides && across)) surface.send(holding ?? { kind: "tap" }, place);
    }
    const own = frame.getBoundingClientRect();
    cross.style.translate = `${surface.corner.left - own.left + place[0]}px ${surface.corner.top - own.top + place[1]}px`;
    cross.classList.toggle("holding", Boolean(holding));
    cross.hidden = false;
  });
}

function followHand(frame, caption) {
  followPointer(frame, caption);
  followKeys(frame, caption);
  keepTextUnselected(frame);
  frame.addEventListener("focusin", () => (frame.dataset.keys = frame.ariaDescription = keyHelp(caption())));
}
