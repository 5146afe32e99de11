// The header, and the links on the front door. Those are real links, which work before this runs.

function wireHeader() {
  const one = (selector) => document.querySelector(selector);
  const menu = one("nav select");
  const requestOf = ({ dataset: { key, lesson } }) =>
    key ? { kind: "lab", key } : lesson ? { kind: "lesson", place: lesson } : { kind: "page", page: "home" };
  for (const link of document.querySelectorAll(".brand, a[data-key], a[data-lesson]")) {
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      ask(requestOf(link));
    };
  }
  menu.onchange = () => ask({ kind: "lab", key: menu.value });
  one("#data").onclick = () => ask(screen.parts.room.page === "data" ? { kind: "lab", key: screen.parts.lab } : { kind: "page", page: "data" });
  one("#pin").onclick = () => ask({ kind: "pin" });
  one("#present").onclick = () => ask({ kind: "present" });

  function mark() {
    const { lab, room } = screen.parts;
    if (one(".shell").dataset.page !== room.page) scrollTo(0, 0);
    Object.assign(one(".shell").dataset, { page: room.page, mode: room.mode });
    menu.value = room.page ? "" : lab;
    for (const link of one("nav").querySelectorAll("a")) link.ariaCurrent = link.dataset.key === menu.value ? "page" : null;
    one("#data").ariaPressed = room.page === "data";
    one("#pin").ariaPressed = room.is_pinned;
    one("#present").ariaPressed = room.mode === "present";
  }
  for (const part of ["lab", "room"]) follow(part, mark);
}
