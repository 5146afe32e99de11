// Puts each part in its place in the template, and passes the server's news on to them.

function navigation() {
  const links = screen.parts.labs.map(({ key, title }) => {
    const link = h("a", { href: `?lab=${key}`, "data-key": key }, title);
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      ask({ kind: "lab", key });
    };
    return link;
  });
  const data = document.querySelector("#data");
  data.onclick = () => ask(screen.parts.page ? { kind: "lab", key: screen.parts.lab } : { kind: "data page" });
  function mark() {
    const { lab, page } = screen.parts;
    for (const link of links) link.ariaCurrent = link.dataset.key === lab && !page ? "page" : null;
    data.ariaPressed = page === "data";
  }
  for (const part of ["lab", "page"]) follow(part, mark);
  return links;
}

function hear(news) {
  const changed = JSON.parse(news);
  Object.assign(screen.parts, changed);
  for (const [name, part] of Object.entries(changed)) {
    try {
      screen.followers[name]?.(part);
    } catch (error) {
      reportError(error); // the courier is a follower too, and must get its turn
    }
  }
}

export function render({ model }) {
  hear(model.news);
  model.on("news", () => hear(model.news));
  const place = (selector) => document.querySelector(selector);
  keepAddress(startCourier((request) => model.send_msg(request)));
  place("nav").replaceChildren(...navigation());
  place("aside").replaceChildren(...controlPanel());
  fillFooter(loadTypesetter());
  exportDialog(place("#export"), model);
  showProgress(place(".working"));
  return fileInput();
}
