"""The views in which each student has a sample, and the projector shows them all."""

import re
from dataclasses import replace

import numpy as np
import pytest

from helpers.labs import assert_script_repeats, opened, rendered
from smoothlab import engine
from smoothlab.dashboard.classroom.student_links import show_seats, student_link
from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.lessons.library import lesson_named
from smoothlab.dashboard.lessons.staging import Staged
from smoothlab.dashboard.plots import theme
from smoothlab.dashboard.plots.live import structure
from smoothlab.dashboard.plots.marks import Line

VIEWS = {
    "density": ("density", "bandwidth=0.3"),
    "density by a rule": ("density", "bandwidth=sheather-jones&kernel=biweight"),
    "bands": ("local", "span=0.15&probe=1.57"),
    "bands by a rule": ("local", "method=kernel&noise_kind=varying&probe=4.7"),
    "eigenvalues": ("pca", "n=50&component=2"),
    "loadings": ("pca", "n=50&quantity=loadings&component=2&focus=v4"),
}
in_every_view = pytest.mark.parametrize(("key", "query"), VIEWS.values(), ids=VIEWS)


def projector(key, query="", **settings):
    return opened(key, f"show=class&{query}", **settings)


def phone(presenter, seat):
    link = Link.of(student_link(to_query(presenter), seat))
    lab = type(presenter)()
    assert lab.apply(link.fields) == []
    return lab


def curves(lab, roles):
    """Return the heights of each curve that the main plot draws in one of these roles."""
    lines = [m for m in lab.view().plots[0].marks if isinstance(m, Line) and m.role in roles]
    heights = np.concatenate([line.y for line in lines])
    parts = np.split(heights, np.flatnonzero(np.isnan(heights)))
    return [part[~np.isnan(part)] for part in parts if np.isfinite(part).any()]


def words(lab):
    view = lab.view()
    labels = [mark.label for plot in view.plots for mark in plot.marks]
    return " ".join([view.reading, *(plot.title for plot in view.plots), *labels])


@in_every_view
def test_the_projector_draws_exactly_the_curves_on_the_phones(key, query):
    presenter, seats = projector(key, query), [2, 5, 6, 301]
    assert show_seats(presenter, seats)
    phones = [phone(presenter, seat) for seat in seats]
    own = [curves(each, [theme.ESTIMATE])[0] for each in phones]
    overlaid = curves(presenter, [*theme.CLASS_CURVES, *theme.MISSING_CURVES])
    np.testing.assert_allclose(sorted(map(list, overlaid)), sorted(map(list, own)), atol=1e-12)
    np.testing.assert_allclose(curves(presenter, [theme.ESTIMATE])[0], np.mean(own, 0), atol=1e-12)
    assert len({curve.tobytes() for curve in own}) == len(seats)
    for each in phones:
        view = each.view()
        assert len(view.plots) == 1 and not view.tables and ". " not in view.reading
        assert not {"all_samples", "class_size"} & {*each.offered()}


def test_the_projector_counts_the_phones_whose_band_contains_the_truth():
    presenter = projector("local", "span=0.15&probe=1.57", seats="1-12")
    student, titles = phone(presenter, 1), []
    for seat in range(1, 13):
        student.update(seat=seat)
        low, high, truth = re.findall(r"\d\.\d+", student.view().reading)[1:]
        titles.append(student.view().plots[0].title)
        assert ("contains" in titles[-1]) == (float(low) <= float(truth) <= float(high))
    held = titles.count("Your band contains the true curve at x = 1.57")
    assert 0 < held == 12 - titles.count("Your band misses the true curve at x = 1.57") < 12
    expected = f"{held} of your 12 bands contain the true curve at x = 1.57"
    assert presenter.view().plots[0].title == expected
    assert len(curves(presenter, theme.MISSING_CURVES)) == 12 - held


@in_every_view
def test_only_a_live_class_is_told_that_the_samples_are_theirs(key, query):
    for alone in ("", "class_size=1", "all_samples=false"):
        assert "your" not in words(projector(key, f"{query}&{alone}")).lower()
    for live in ("seats=1-3", "seat=2"):
        text = words(projector(key, f"{query}&{live}")).lower()
        assert "your" in text and "simulated" not in text
    assert "your" not in words(projector(key, f"{query}&seats=1-3&all_samples=false")).lower()


@pytest.mark.parametrize("name", ["density", "bands", "eigenvalues", "loadings"])
@pytest.mark.parametrize("size", [1, 2, 300])
def test_a_class_of_any_size_has_a_view_and_a_script(name, size):
    lab = projector(*VIEWS[name], class_size=size)
    rendered(lab)
    assert len(curves(lab, [*theme.CLASS_CURVES, *theme.MISSING_CURVES])) == size
    assert "–" not in lab.view().reading and "1 simulated samples" not in words(lab)
    assert lab.results()["samples"]["numbers"] == list(range(1, size + 1))
    assert_script_repeats(lab)


@in_every_view
def test_a_new_sample_keeps_the_figures(key, query):
    for whose in ("seat=3", "seats=1-3"):
        lab = projector(key, f"{query}&{whose}")
        before, layers = rendered(lab), [structure(plot) for plot in lab.view().plots]
        lab.update(seed=2)
        assert rendered(lab) != before and [structure(p) for p in lab.view().plots] == layers


def test_a_single_sample_is_the_labs_own_table():
    found = projector("density", "bandwidth=0.3&probe=1&all_samples=false")
    expected = engine.kde(found.table.column("x").values, 0.3)(1)
    np.testing.assert_allclose(found.results()["samples"]["estimates"], expected)

    found = projector("local", "span=0.2&probe=5&all_samples=false").results()
    expected = opened("local", "span=0.2&probe=5").results()["probe"]["fit"]
    np.testing.assert_allclose(found["samples"]["estimates"], expected)

    for standardize in (True, False):
        query = "columns=v5&columns=v2&columns=v9&component=2&match_signs=false&all_samples=false"
        lab = projector("pca", query, standardize=standardize)
        found, pca = lab.results()["samples"], lab.get("pca")
        np.testing.assert_allclose(found["eigenvalues"][0], pca.variances)
        np.testing.assert_allclose(found["loadings"][0], pca.correlations[:, 1])


def test_each_dot_is_on_its_own_side_of_the_truth():
    lab = projector("density", "bandwidth=0.1")
    dots, results = lab.view().plots[1].marks[1], lab.results()
    truth, estimates = results["exact"]["truth"], results["samples"]["estimates"]
    assert len(set(zip(dots.x, dots.y, strict=True))) == 60
    assert 0 < np.sum(dots.x > truth) == np.sum(estimates > truth)


@pytest.mark.parametrize("whose", ["", "seat=3"])
def test_a_probe_where_the_fit_is_undefined_counts_nothing(whose):
    lab = projector("local", f"method=kernel&kernel=uniform&bandwidth=0.3&probe=30&{whose}")
    rendered(lab)
    assert "is undefined" in lab.view().reading and "contain the" not in words(lab)
    assert "misses the" not in words(lab)


def test_the_reading_says_where_the_theory_of_components_fails():
    def reading(query):
        return projector("pca", f"quantity=loadings&{query}").view().reading

    assert "theory gives an SD" in reading("component=1")
    assert re.search("does not apply.* closer to another", reading("component=2&n=100"))
    assert "is not unique" in reading("component=5&standardize=false")
    assert "opposite sign" in reading("data=sim-twofactor&component=2&match_signs=false")
    assert "opposite sign" not in reading("data=sim-twofactor&component=2")


def test_a_tap_chooses_the_variable():
    plot = projector("pca", "quantity=loadings").view().plots[0]
    assert [plot.tapped(x, 0)["focus"] for x in (-3, 3.4, 99)] == [["v1"], ["v3"], ["v10"]]


@pytest.mark.parametrize("key", ["density", "local", "pca"])
def test_the_limits(key):
    assert "simulat" in opened(key, data="usarrests").closed_views()["class"]
    assert "class" in opened(key, without=3).closed_views()
    with pytest.raises(engine.Refusal, match="at most 5,000 observations"):
        projector(key, n=5001).view()
    lab = projector(key)
    for bad in ("1-1001", "0", "many"):
        assert "up to 1,000 seat numbers" in lab.apply({"seats": [bad]})[0]
    assert show_seats(lab, range(1, 1200)) and len(lab.value("seats")) == 1000


def test_the_seats_follow_the_class_and_stay_out_of_the_students_links():
    presenter = projector("density")
    alone, own = to_query(presenter), student_link(to_query(presenter), 7)
    assert show_seats(presenter, {7, 1}) and not show_seats(presenter, [1, 7])
    assert presenter.results()["samples"]["numbers"] == [1, 7]
    assert show_seats(presenter, ()) and to_query(presenter) == alone

    show_seats(presenter, {7, 1})
    presenter.update(all_samples=False, class_size=9)
    assert student_link(to_query(presenter), 7) == own != student_link(alone, 8)
    pinned = student_link(f"{alone}&ghost=seats%3D1-2&ghost=bandwidth%3D0.1", 7)
    assert Link.of(pinned).pinned_result == {"bandwidth": ["0.1"]}

    presenter.update(show="bias")
    assert len({student_link(to_query(presenter), seat) for seat in (1, 7)}) == 1
    assert not show_seats(presenter, {1, 7}) and "seats" not in to_query(presenter)
    assert not show_seats(opened("cca"), {1})
    assert [student_link(link, 3) for link in ("", "?lab=cca")] == ["", "?lab=cca"]


def test_a_student_who_leaves_the_tab_finds_a_simulated_class_there():
    student = phone(projector("density"), 7)
    for view in ("bias", "class"):
        student.update(show=view)
    assert "60 simulated estimates" in student.view().reading


@pytest.mark.parametrize("name", ["sampling", "stability"])
def test_the_lessons_say_the_same_to_a_class_of_one(name):
    def text(lesson):
        steps = [Staged(lesson, index) for index in range(len(lesson.steps))]
        keys = ("text", "ask", "choice", "feedback", "task", "explain")
        return [
            (
                s.prose(*(e for e in s.step.entries if e.key in keys)),
                s.step.choices and s.right_choice(),
            )
            for s in steps
        ]

    def of_one(step):
        links = {e: replace(e, text=f"{e.text}&class_size=1") for e in step.every("link")}
        return replace(step, entries=[links.get(entry, entry) for entry in step.entries])

    lesson = lesson_named(name)
    assert text(replace(lesson, steps=[of_one(step) for step in lesson.steps])) == text(lesson)
