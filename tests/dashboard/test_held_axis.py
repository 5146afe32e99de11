from helpers.held_axes import HELD_TOPS
from smoothlab.dashboard.embed.held_axis import HeldAxis
from smoothlab.dashboard.plots.marks import Axis


def test_an_axis_moves_only_when_it_must():
    held = HeldAxis(Axis("y", 0, 1))
    for wanted, starts_afresh, shown in HELD_TOPS:
        held.show(Axis("y", 0, wanted), refit=starts_afresh)
        assert held.limits == (0, shown)
