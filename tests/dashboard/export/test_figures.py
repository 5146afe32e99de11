"""Figures for print, read back from their files or measured before they are saved."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text

from helpers.labs import in_each_view, opened
from helpers.printed import Pdf, png_has_colour, png_size_cm, svg_has_colour, svg_size_cm, svg_texts
from smoothlab.dashboard.export.figures.chosen import FigureChoices, designs_of
from smoothlab.dashboard.export.figures.design import as_fields, default_design, edited
from smoothlab.dashboard.export.figures.drawing import drawn, printed
from smoothlab.dashboard.export.figures.looks import looks_of
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.marks import Axis, Bars, Labels, Line, Plot, Points

CURVE = Line(theme.ESTIMATE, [-1, 0, 1], [0, 1, 0], label="Fit")
PLOT = Plot("fit", "A fit", Axis("dose", -2, 2), Axis("effect", 0, 1), [CURVE])


def design(plot=PLOT, **edits):
    return edited(default_design(plot), edits)


def of_lab(lab, name, zoom="", **edits):
    return designs_of(lab, None, FigureChoices({name: edits}, zoom))[name]


def faults(figure):
    """The texts that leave the figure or cover another. Slanted names are kept apart by rule."""
    figure.canvas.draw()
    [axes] = figure.axes
    ticks = [*axes.get_xticklabels(), *axes.get_yticklabels()]
    legend = axes.get_legend().get_texts() if axes.get_legend() else []
    texts = [text for text in (*figure.texts, *axes.texts, *ticks, *legend) if text.get_text()]
    boxes = {text: Text.get_window_extent(text).padded(-0.75) for text in texts}
    whole = figure.bbox
    cut = [
        text for text, box in boxes.items() if not all(whole.contains(*at) for at in box.corners())
    ]
    level = [text for text in texts if text.get_rotation() % 90 == 0]
    covered = [pair for pair in combinations(level, 2) if boxes[pair[0]].overlaps(boxes[pair[1]])]
    return cut + covered


def test_each_form_has_the_size_that_was_asked_for():
    small = design(width="8,5", height="6")
    assert Pdf(printed(small, "pdf").content).size_cm == pytest.approx([8.5, 6])
    assert svg_size_cm(printed(small, "svg").content) == pytest.approx([8.5, 6])
    assert png_size_cm(printed(small, "png").content) == pytest.approx([8.5, 6], abs=0.005)


def test_a_pdf_is_drawn_in_vectors_and_keeps_its_text(caplog, recwarn):
    words = {"title": "λ = −3 $x_1$ <b>", "x_label": "рост, ύψος", "key Fit": "_a{b} 50%"}
    pdf = Pdf(printed(design(**words, font_size="12"), "pdf").content)
    assert all(text in pdf.text for text in [*words.values(), "−1"])
    assert not pdf.page.images and 12 in pdf.font_sizes
    fonts = [font.get_object() for font in pdf.page["/Resources"]["/Font"].values()]
    assert all("/FontFile2" in f["/DescendantFonts"][0]["/FontDescriptor"] for f in fonts)
    assert not caplog.records and not recwarn


def test_a_letter_without_a_font_is_reported_to_the_user_and_never_logged(caplog, recwarn):
    unassigned = "\U000e0fff"
    odd = design(x_label=f"身長 {unassigned}")
    for form in ("pdf", "png", "svg"):
        content, [problem] = printed(odd, form, dpi=50)
        assert "has no font for" in problem and unassigned in problem
    assert f"身長 {unassigned}" in svg_texts(content)
    assert not caplog.records and not recwarn


def test_limits_are_typed_in_the_units_of_their_axis():
    plot = replace(PLOT, x=Axis("day", 19_000, 19_900, "date"), y=Axis("", 0, 1, "percent"))
    assert as_fields(default_design(plot))["x_low"] == "2022-01-08"
    narrow = design(plot, x_low="2023", x_high="2023-07-01", y_high="50%")
    assert (narrow.plot.x.low, narrow.plot.y.high) == (19_358, 0.5)
    assert {"2023-03", "50%"} <= set(svg_texts(printed(narrow, "svg").content))


def test_ticks_within_a_second_differ():
    plot = replace(PLOT, x=Axis("", 19_000, 19_000 + 0.5 / 86_400, "date"))
    assert "00:00:00.200" in svg_texts(printed(design(plot), "svg").content)


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ({"width": "1000"}, "width must be a number from 4 to 40 cm"),
        ({"font_size": "nan"}, "font size must be"),
        ({"x_low": "abc"}, "x axis must be numbers"),
        ({"x_low": "2"}, "x axis must differ"),
        ({"y_low": "0"}, "y axis must be above 0"),
    ],
)
def test_an_edit_that_cannot_be_used_is_explained_and_passed_over(edits, words):
    plot = replace(PLOT, y=Axis("", 0.1, 10, "log"))
    found = design(plot, **edits, legend=7, grey="yes")
    assert words in found.problems[0] and as_fields(found) == as_fields(default_design(plot))


@pytest.mark.parametrize("legend", ["above", "below", "right", "inside"])
def test_long_words_wrap_and_stay_inside_a_small_figure(legend):
    long = "The concentration of the drug in the plasma (mg/l)"
    words = {"title": long, "x_label": long, "y_label": long, "key Fit": long}
    with drawn(design(**words, width="8", height="7", legend=legend)) as (figure, problems):
        assert faults(figure) == problems == []


def test_text_that_cannot_fit_is_reported():
    problems = printed(design(width="4", height="4", font_size="24"), "png", dpi=50).problems
    assert any("does not fit" in problem for problem in problems)


def test_in_grey_each_of_eight_groups_has_its_own_dashes_marker_and_hatching():
    roles = [theme.group(k) for k in range(8)]
    for marks, part in (
        ([Line(role, 0, 0) for role in (*roles, theme.TRUTH)], "dash"),
        ([Points(role, 0, 0) for role in roles], "marker"),
        ([Bars(role, 0, 0, 1, 1) for role in roles], "hatch"),
    ):
        assert len({getattr(look, part) for look in looks_of(marks, is_grey=True)}) == len(marks)


def test_a_grey_figure_has_no_colour_in_any_form():
    lab = opened("trend")
    colour, grey = of_lab(lab, "fit"), of_lab(lab, "fit", grey=True)
    assert Pdf(printed(colour, "pdf").content).has_colour
    assert svg_has_colour(printed(colour, "svg").content)
    pdf = Pdf(printed(grey, "pdf").content)
    assert not pdf.has_colour and len({str(dash) for dash in pdf.operands(b"d")}) >= 4
    assert not svg_has_colour(printed(grey, "svg").content)
    assert not png_has_colour(printed(grey, "png", dpi=50).content)


def test_the_default_title_names_the_data_and_the_probe_is_left_out():
    lab = opened("smoothing-spline", data="mcycle", show="weights")
    texts = svg_texts(printed(of_lab(lab, "fit"), "svg").content)
    assert "Fitted curve of accel (g) against times (ms)" in texts and "Probe" not in texts
    assert "Probe" in [mark.label for mark in of_lab(lab, "fit", markers=True).marks]
    assert of_lab(lab, "matrix", grey=True).plot.title == "Smoother matrix S"


def test_a_plot_gets_the_names_that_the_screen_shows_on_its_neighbour():
    left = of_lab(opened("local", show="degrees"), "left")
    assert {"Constant", "Linear", "Quadratic"} <= {mark.label for mark in left.marks}
    kept = of_lab(opened("pca", data="usarrests"), "kept")
    assert "Murder" in svg_texts(printed(kept, "svg").content)


def test_entries_of_the_legend_can_be_renamed_and_left_out():
    figure = of_lab(opened("trend"), "fit", **{"key Diet 1": "Control", "key Diet 2": ""})
    texts = svg_texts(printed(figure, "svg").content)
    assert [text for text in texts if text.startswith(("Diet", "Con"))] == [
        "Control",
        "Diet 3",
        "Diet 4",
    ]


def test_the_zoom_gives_the_limits_until_the_user_types_some():
    lab, zoom = opened("local", data="mcycle"), "&zoom=fit,10,30,,&zoom=kernel,nan,1,,"
    x = of_lab(lab, "fit", zoom, x_high="25").plot.x
    assert (x.low, x.high) == (10, 25)
    assert of_lab(lab, "kernel", zoom).plot.x == of_lab(lab, "kernel").plot.x


@pytest.mark.parametrize("side", ["7", "16"])
def test_names_in_a_biplot_never_overlap(side):
    lab = opened("pca", data="usarrests", show="scores")
    with drawn(of_lab(lab, "scores", width=side, height=side)) as (figure, _):
        assert faults(figure) == []
        names = {text.get_text() for text in figure.axes[0].texts}
    assert {"Murder", "Assault", "UrbanPop", "Rape", "Florida"} <= names


def test_a_figure_has_the_pinned_labels_the_selection_and_the_log_axis():
    query = "data=usarrests&x=UrbanPop&y=Murder&labelled=9,28&selection=1-5&log_axes=fit.y"
    figure = of_lab(opened("local", query), "fit")
    assert {"Florida", "Nevada", "Selected"} <= set(svg_texts(printed(figure, "svg").content))
    [rings] = [mark for mark in figure.marks if mark.label == "Selected"]
    assert sorted(rings.y) == [8.1, 8.8, 9.0, 10.0, 13.2] and figure.plot.y.scale == "log"


def test_a_pinned_label_is_kept_in_a_crowded_biplot_and_is_not_repeated():
    lab = opened("pca", "data=usarrests&show=scores&labelled=9,46")
    with drawn(of_lab(lab, "scores", width="7", height="7")) as (figure, _):
        names = [text.get_text() for text in figure.axes[0].texts]
    assert names.count("Virginia") == names.count("Florida") == 1


def test_narrow_limits_bring_in_the_observations_that_the_screen_left_out():
    x, y = np.random.default_rng(0).uniform(size=(2, 10_000))
    figure = of_lab(opened("splines", "", {"x": x, "y": y}, x="x", y="y"), "fit", x_high="0.1")
    [points] = [mark for mark in figure.marks if mark.observations]
    assert set(x[x <= 0.1]) <= set(points.x)


def test_labels_at_one_place_move_apart_and_those_without_room_are_counted():
    heap = Labels(theme.NOTE, [0] * 60, [0.5] * 60, [f"name {k}" for k in range(60)], "bottom")
    with drawn(design(replace(PLOT, marks=[heap]))) as (figure, [problem]):
        shown = len(figure.axes[0].texts)
        assert faults(figure) == [] and shown > 5 and f"room for {60 - shown} labels" in problem


@pytest.mark.slow
def test_every_kind_of_plot_is_printed_in_grey_without_cut_or_covered_text():
    seen = set()
    for lab in (lab for key in LABS for lab in in_each_view(opened(key))):
        for each in designs_of(lab, None, FigureChoices()).values():
            kind = (each.plot.y.label, frozenset(map(type, each.marks)))
            if kind not in seen:
                seen.add(kind)
                with drawn(replace(each, is_grey=True)) as (figure, _):
                    assert faults(figure) == [], (lab.key, each.plot.title)
                    pixels = np.asarray(figure.canvas.buffer_rgba())[..., :3]
                assert not np.ptp(pixels, axis=2).any(), (lab.key, each.plot.title)


def test_a_legend_without_room_is_left_out_with_a_reason():
    lines = [replace(CURVE, label=f"Group number {k}") for k in range(12)]
    small = design(replace(PLOT, marks=lines), width="5", height="4")
    content, problems = printed(small, "svg")
    assert problems == ["The legend was left out. Make the figure taller to give it room."]
    assert "dose" in svg_texts(content) and "Group number 1" not in svg_texts(content)


@pytest.mark.parametrize("ends", ["0,5e-324", "-8e307,8e307", "nan,1", "2,2"])
def test_a_zoom_that_cannot_be_drawn_is_passed_over(ends):
    lab = opened("local", "data=faithful")
    assert of_lab(lab, "fit", f"zoom=fit,{ends},,").plot.x == of_lab(lab, "fit").plot.x


def test_pinned_labels_are_plain_points_in_grey_and_none_is_dropped_in_silence():
    lab = opened("local", "data=usarrests&x=UrbanPop&y=Murder&labelled=1-50")
    small = of_lab(lab, "fit", width="8", height="7", grey=True)
    looks = zip(small.marks, looks_of(small.marks, is_grey=True), strict=True)
    assert {(look.marker, look.dash) for m, look in looks if m.role == theme.LABELLED} == {
        ("circle", ())
    }
    content, [problem] = printed(small, "svg")
    shown = set(svg_texts(content)) & set(lab.table.row_names(np.arange(50)))
    assert f"no room for {50 - len(shown)} labels" in problem
