"""What stands around a lab: the ghost, the shared link and the words for each plot."""

import numpy as np
import pytest

from smoothlab.dashboard.core.captions import view_parts
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.page_state import PageState
from smoothlab.dashboard.plots import theme


def at(link):
    page_state = PageState()
    assert page_state.open_link(link) == []
    return page_state


def ghost_of(page_state):
    lab = page_state.session.lab
    [line] = [
        m
        for m in page_state.pinned_result.under(lab.view().plots, lab)[0].marks
        if m.role == theme.PINNED
    ]
    return line.y[~np.isnan(line.y)]


@pytest.mark.parametrize("change", [{"df": ["12"]}, {"lam": ["900"]}, {"without": ["1-30"]}])
def test_a_ghost_is_the_pinned_curve_and_its_link_gives_it_again(change):
    page_state = at("?lab=smoothing-spline&data=mcycle&lam=5")
    before = page_state.session.lab.get("curve").y
    page_state.toggle_pin()
    page_state.session.change(change)
    np.testing.assert_array_equal(ghost_of(page_state), before)
    np.testing.assert_array_equal(ghost_of(at(page_state.query)), before)


@pytest.mark.parametrize("change", [{"data": ["faithful"]}, {"y": ["times"]}, {"log": ["times"]}])
def test_a_ghost_goes_with_its_axes(change):
    page_state = at("?lab=splines&data=mcycle&ghost=")
    assert page_state.pinned_result
    page_state.session.change(change)
    assert page_state.pinned_result is None and "ghost" not in page_state.query


@pytest.mark.parametrize("key", LABS)
def test_every_view_takes_a_ghost_and_has_words_for_its_plots(key):
    page_state = at(f"?lab={key}&ghost=seed%3D2")
    lab = page_state.session.lab
    for view in (
        lab.settings()["show"].options.keys() - lab.closed_views()
        if "show" in lab.settings()
        else [None]
    ):
        page_state.session.change({"show": [view]} if view else {"seed": ["1"]})
        plots = lab.view().plots
        assert [len(plot.marks) - 2 for plot in page_state.pinned_result.under(plots, lab)] == [
            len(plot.marks) for plot in plots
        ]
        for plot, words in zip(plots, view_parts(lab.view())["descriptions"], strict=True):
            assert words.startswith(plot.title) and "The horizontal axis" in words
            assert "undefined" not in words


def test_a_description_follows_the_curve():
    lab = LABS["smoothing-spline"](data="mcycle", df=12)
    [words, *_], curve = view_parts(lab.view())["descriptions"], lab.get("curve")
    assert "horizontal axis shows times (ms)" in words and "“Data” is drawn as 133 points" in words
    assert f"its minimum at ({curve.x[curve.y.argmin()]:.1f}, −{-curve.y.min():.0f})" in words


def test_the_shared_link_leaves_out_the_mode_and_is_short_for_an_untouched_step():
    page_state = at("?lesson=kernels.4&mode=present")
    assert "mode=present" in page_state.query and page_state.shared_query == "?v=2&lesson=kernels.4"
    page_state.session.change({"bandwidth": ["0.7"]})
    other = at(page_state.shared_query)
    assert (other.mode, other.lesson_progress.place, other.session.lab.bandwidth) == (
        "",
        "kernels.4",
        0.7,
    )


@pytest.mark.parametrize("name", ["california", "calfornia_housing"])
def test_a_link_with_a_misspelt_table_suggests_the_right_one(name):
    assert PageState().open_link(f"?lab=density&data={name}") == [
        f"There is no table “{name}”. Did you mean “california_housing”?"
    ]
