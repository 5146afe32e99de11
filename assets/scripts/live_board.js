// Panel calls this again whenever the figures are replaced.
export function render({ model }) {
  return stage(model.get_child("figures"), dataTable());
}
