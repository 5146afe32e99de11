"""The live plot holds what HoloViews itself would draw."""

import json

import holoviews as hv
import numpy as np
import pytest

from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.elements import columns, to_holoviews
from smoothlab.dashboard.plots.live import figures_of, packed, patches
from smoothlab.dashboard.plots.marks import Axis, Labels, Line, Plot
from smoothlab.dashboard.plots.styling import log_ticks

STEPS = [
    ("density", {}, {"bandwidth": 0.05}),
    ("density", {"data": "faithful"}, {"bandwidth": 0.5}),
    ("density", {"data": "penguins", "group": "sex"}, {"by_size": True}),
    ("density-2d", {"data": "co2_weekly"}, {"bandwidth": 0.1}),
    ("density-2d", {"show": "modes"}, {"bandwidth": 0.1, "probe_x": 50.0}),
    ("density-2d", {"show": "classes"}, {"form": "product"}),
    ("local", {"data": "co2_weekly"}, {"degree": 2, "probe": 100.0}),
    ("local", {"data": "co2_weekly", "x": "co2", "y": "date"}, {"span": 0.1}),
    ("splines", {"knots": 0}, {"knots": 9}),
    ("splines", {"show": "bases"}, {"knots": 3, "basis": "power"}),
    ("smoothing-spline", {}, {"df": 4.0}),
    ("pca", {"components": 10}, {"components": 1}),
    ("factor", {}, {"angle": 120.0}),
]


def as_sent(values):
    """After the way to the browser and back."""
    text, arrays = packed(values)

    def unpacked(part):
        sent = np.frombuffer(arrays[slice(*part["bytes"])], part["dtype"])
        return (np.append(sent, sent[::-1]) if "returns" in part else sent).reshape(part["shape"])

    return json.loads(text, object_hook=unpacked)


@pytest.mark.parametrize(("key", "start", "change"), STEPS)
def test_a_step_equals_a_fresh_render(key, start, change):
    lab = LABS[key](**start)
    first = figures_of(lab.view().plots)
    lab.update(**change)
    plots = lab.view().plots
    steps = patches(first, figures_of(plots))
    for opening, step, plot in zip(patches((), first), steps, plots, strict=True):
        frame, *layers = (json.loads(part)["attributes"] for part in opening["blueprint"])
        fresh = hv.render(to_holoviews(plot), backend="bokeh").renderers
        assert [frame[side][0]["name"] == "DatetimeAxis" for side in ("below", "left")] == [
            axis.scale == "date" for axis in (plot.x, plot.y)
        ]
        assert "blueprint" not in step
        for index, (layer, theirs) in enumerate(zip(layers, fresh, strict=True)):
            assert layer["glyph"]["name"] == type(theirs.glyph).__name__
            held = (
                opening["layers"][index]["data"] | step["layers"].get(index, {"data": {}})["data"]
            )
            for name, column in held.items():
                values = np.asarray(as_sent(column))
                expected = np.asarray(
                    theirs.data_source.data.get(name, theirs.glyph.fill_alpha)
                    if name == "alpha"
                    else theirs.data_source.data[name]
                )
                if expected.dtype.kind == "M":
                    expected = (expected - np.datetime64(0, "ms")) / np.timedelta64(1, "ms")
                if name == "text" or not len(values):
                    assert list(values) == list(expected)
                else:
                    np.testing.assert_allclose(values, expected, rtol=1e-6, atol=1e-30)


def line(y, top):
    return Plot("p", "a{b}", Axis("x", 0, 1), Axis("y", 0, top), [Line(theme.ESTIMATE, [0, 1], y)])


def test_only_changed_columns_are_sent():
    first = figures_of([line([0, 1], 1)])
    assert patches(first, figures_of([line([0, 1], 1)])) == [{"name": "p", "layers": {}}]
    [patch] = patches(first, figures_of([line([0, 0.5], 1)]))
    assert list(patch["layers"][0]["data"]) == ["y"]


def test_a_grid_is_sent_once_for_a_curve_and_its_band():
    grid = np.linspace(0, 1, 50)
    both = [grid, np.append(grid, grid[::-1]), np.array([1.0, 2, 1])]
    assert len(packed(both)[1]) == grid.nbytes + 24
    assert [sent.tolist() for sent in as_sent(both)] == [values.tolist() for values in both]


def test_timestamps_keep_their_digits():
    x = 1.76e12 + np.arange(5.0)
    sent = columns(Line(theme.ESTIMATE, x, x - x[0]), Axis("t", x[0], x[-1]), Axis("y", 0, 4))
    assert sent["x"].tolist() == x.tolist() and sent["y"].dtype == np.float32


def test_a_fresh_object_carries_its_title_literally():
    assert hv.render(to_holoviews(line([0, 1], 1)), backend="bokeh").title.text.text == "a{b}"


def test_what_visitors_share_holds_none_of_their_names():
    named = Axis("secret", 0, 1, ticks=((0.5, "secret"),))
    mark = Labels(theme.NOTE, [0], [0], ["secret"], label="secret")
    [patch] = patches((), figures_of([Plot("p", "secret", named, named, [mark])]))
    assert "secret" in str(patch) and "secret" not in str(patch["blueprint"])


@pytest.mark.parametrize(("low", "high"), [(1.9, 130), (0.011, 2.2), (3e-6, 4e15), (0.9, 6)])
def test_a_log_axis_gets_a_few_ticks_within_it(low, high):
    ticks = log_ticks(low, high)
    assert 3 <= len(ticks) <= 7 and low <= ticks[0] and ticks[-1] <= high
