// Puts each part in its place in the template, and passes the server's news on to them.

function hear({ news, arrays }) {
  screen.arrays = arrays ?? new ArrayBuffer(0);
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
  const send = (request) => model.send_msg(request);
  const noteMessage = watchConnection(send);
  model.on("msg:custom", (message) => {
    noteMessage();
    if (message.news) hear(message);
    else saveBytes(message);
  });
  const place = (selector) => document.querySelector(selector);
  const saveAddress = keepAddress(startCourier(send));
  keepVisit();
  wireHeader();
  showBoard(place(".board").shadowRoot, followHand, dataTable());
  lessonPanel(place(".lesson"));
  shareDialog(place("#share"));
  place("aside").replaceChildren(...controlPanel());
  fillFooter(loadTypesetter());
  exportDialog(place("#export"));
  showProgress(place(".working"));
  recover(saveAddress);
  takeFiles(place("[type=file]"));
  return h("div");
}
