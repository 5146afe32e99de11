"""What stands around a lab: the ghost, the shared link and the words for each plot."""

import numpy as np
import pytest

from smoothlab.dashboard.core.captions import view_parts
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.room import Room
from smoothlab.dashboard.plots import theme


def at(link):
    room = Room()
    assert room.open_link(link) == []
    return room


def ghost_of(room):
    lab = room.visit.lab
    [line] = [m for m in room.ghost.under(lab.view().plots, lab)[0].marks if m.role == theme.GHOST]
    return line.y[~np.isnan(line.y)]


@pytest.mark.parametrize("change", [{"df": ["12"]}, {"lam": ["900"]}, {"without": ["1-30"]}])
def test_a_ghost_is_the_pinned_curve_and_its_link_gives_it_again(change):
    room = at("?lab=smoothing-spline&data=mcycle&lam=5")
    before = room.visit.lab.get("curve").y
    room.toggle_pin()
    room.visit.change(change)
    np.testing.assert_array_equal(ghost_of(room), before)
    np.testing.assert_array_equal(ghost_of(at(room.query)), before)


@pytest.mark.parametrize("change", [{"data": ["faithful"]}, {"y": ["times"]}, {"log": ["times"]}])
def test_a_ghost_goes_with_its_axes(change):
    room = at("?lab=splines&data=mcycle&ghost=")
    assert room.ghost
    room.visit.change(change)
    assert room.ghost is None and "ghost" not in room.query


@pytest.mark.parametrize("key", LABS)
def test_every_view_takes_a_ghost_and_has_words_for_its_plots(key):
    room = at(f"?lab={key}&ghost=seed%3D2")
    lab = room.visit.lab
    for view in (
        lab.settings()["show"].options.keys() - lab.closed_views()
        if "show" in lab.settings()
        else [None]
    ):
        room.visit.change({"show": [view]} if view else {"seed": ["1"]})
        plots = lab.view().plots
        assert [len(plot.marks) - 2 for plot in room.ghost.under(plots, lab)] == [
            len(plot.marks) for plot in plots
        ]
        for plot, words in zip(plots, view_parts(lab.view())["descriptions"], strict=True):
            assert words.startswith(plot.title) and "Across: " in words and "undefined" not in words


def test_a_description_follows_the_curve():
    lab = LABS["smoothing-spline"](data="mcycle", df=12)
    [words, *_], curve = view_parts(lab.view())["descriptions"], lab.get("curve")
    assert "Across: times (ms)" in words and "Data: 133 points" in words
    assert f"lowest −{-curve.y.min():.0f} at {curve.x[curve.y.argmin()]:.1f}." in words


def test_the_shared_link_leaves_out_the_mode_and_is_short_for_an_untouched_step():
    room = at("?lesson=kernels.4&mode=present")
    assert "mode=present" in room.query and room.shared_query == "?v=2&lesson=kernels.4"
    room.visit.change({"bandwidth": ["0.7"]})
    other = at(room.shared_query)
    assert (other.mode, other.sitting.place, other.visit.lab.bandwidth) == ("", "kernels.4", 0.7)
