// Panel calls this again whenever the figures are replaced.
export function render({ model }) {
  const board = stage(model.get_child("figures"), dataTable());
  board.querySelectorAll(".frame").forEach((frame, index) => {
    const caption = () => screen.parts.captions[index];
    followPointer(frame, caption);
    followKeys(frame, caption);
    frame.addEventListener("focusin", () => (frame.dataset.keys = frame.ariaDescription = keyHelp(caption())));
  });
  return board;
}
