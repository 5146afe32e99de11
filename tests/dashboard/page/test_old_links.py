"""A link of version 1 keeps its meaning, while a link without a version gets today's defaults."""

import numpy as np
import pytest

from helpers.tab import Tab
from smoothlab.dashboard.core.link import Link
from smoothlab.dashboard.lessons.reading import read_lesson
from smoothlab.dashboard.lessons.staging import Staged
from smoothlab.dashboard.page.page_state import PageState
from smoothlab.datasets import Reading, Source, load


def used(link):
    page_state = PageState()
    assert page_state.open_link(link) == []
    return page_state.session.lab.used()


@pytest.mark.parametrize(
    ("query", "then", "today"),
    [
        ("lab=local", {"span": 0.3, "robust": 0}, {"span": "auto", "robust": "auto"}),
        ("lab=splines", {"knots": 6}, {"knots": "auto"}),
        ("lab=compare", {"family": "gaussian"}, {"family": "auto"}),
        ("lab=factor", {"matrix": "pearson"}, {"matrix": "auto"}),
        ("lab=density-2d", {"bandwidth": "plug-in"}, {"bandwidth": "auto"}),
        (
            "data=airquality&x=Ozone",
            {"bounds": "none", "scale": "linear"},
            {"bounds": "auto", "scale": "auto"},
        ),
    ],
)
def test_the_version_decides_the_defaults(query, then, today):
    assert then.items() <= used(f"?v=1&{query}").items()
    assert today.items() <= used(f"?{query}").items()
    assert used(f"?{query}") == used(f"?v=2&{query}")


@pytest.mark.parametrize(
    ("query", "kept", "absent"),
    [
        ("lab=local&bandwidth=0.4", {"method": "kernel", "bandwidth": 0.4}, "span"),
        ("lab=local&k=9", {"method": "knn", "k": 9}, "span"),
        ("lab=local&kernel=uniform", {"method": "kernel"}, "span"),
        ("lab=local&df=8", {"method": "loess", "df": 8}, "span"),
        ("lab=local&span=auto", {"span": "auto"}, "df"),
        ("lab=splines&df=9", {"df": 9}, "knots"),
        ("lab=splines&positions=3", {"positions": (3,)}, "knots"),
        ("lab=local&show=robustness&robust=0", {"robust": 3}, "df"),
        ("lab=local&show=robustness&robust=1&moved_to=4", {"robust": 1, "moved_to": 4}, "df"),
        ("lab=local&moved_to=4", {"robust": 0}, "moved_to"),
    ],
)
def test_an_old_default_never_displaces_what_the_link_says(query, kept, absent):
    settings = used(f"?v=1&{query}")
    assert kept.items() <= settings.items() and absent not in settings


def test_an_old_default_gives_way_to_a_small_table():
    assert used("?v=1&lab=splines&data=bfi&x=A2&y=A1")["knots"] == 1


def test_an_old_angle_is_measured_from_the_axes_that_it_had():
    page_state = PageState()
    page_state.open_link("?v=1&lab=factor&data=bfi&factors=2&rotation=manual&angle=30")
    page_state.open_link(page_state.query)
    assert page_state.session.lab.get("loadings").matrix[1] == pytest.approx(
        [-0.25, 0.46], abs=0.005
    )


@pytest.mark.parametrize(
    ("link", "change", "then"),
    [
        ("lab=local&df=8", "data=mcycle", {"span": 0.3, "family": "gaussian"}),
        ("lab=splines&positions=3", "data=mcycle", {"knots": 6}),
        ("lab=local&method=kernel", "method=loess", {"span": 0.3}),
        ("lab=local", "show=robustness", {"robust": 3}),
        ("lab=local&show=robustness&moved_to=4", "show=fit", {"robust": 0, "moved_to": "back"}),
    ],
)
def test_a_lesson_keeps_its_defaults_through_its_changes(link, change, then):
    text = f"version: 1\ntitle: Old\n## One\nlink: ?{link}\n## Two\nset: {change}\n"
    step = Staged(read_lesson(text.encode(), "old.lesson"), 1)
    lab = step.lab(step.start)
    assert {name: lab.value(name) for name in then} == then


def test_the_df_of_an_old_term_still_counts_its_constant():
    page_state = PageState()
    page_state.open_link(
        "?v=1&lab=additive&data=airquality&terms=Wind:df=4&term=Temp&df=3&ghost=df%3D6"
    )
    choices = {choice.name: choice for choice in page_state.session.lab.terms}
    assert (choices["Wind"], choices["Temp"]) == (("Wind", "trace", 4), ("Temp", "trace", 3))
    assert "trace=6" in page_state.pinned_result.to_texts(page_state.session.lab)


def test_an_old_pinned_result_is_restated_too():
    link = Link.of("?v=1&lab=local&show=robustness&robust=1&ghost=robust%3D0")
    assert link.pinned_result == {"robust": ["3"]}


def test_an_old_pinned_result_may_lack_a_column_that_another_tab_names():
    page_state, pinned = PageState(), "ghost=columns%3Dx2&ghost=columns%3Dx3&ghost=term%3Dx2"
    assert page_state.open_link(f"?v=1&lab=additive&{pinned}") == []
    assert page_state.pinned_result.said(page_state.session.lab).startswith("Pinned result, with")


GERMAN = "x;y;flagged;lap;region;answer\n" + "".join(
    f"{x};{k},5;{k},5 e;1:0{k}:00;{region};{answer}\n"
    for k, (x, region, answer) in enumerate(
        zip(
            ["0,5", "1", "2,5", "30", "1.000", "2.500,5"],
            ["EU", "NA", "APAC"] * 2,
            ["Agree", "Disagree", "Strongly agree", "Strongly disagree", "Neutral", "Agree"],
            strict=True,
        )
    )
)


@pytest.fixture(params=["upload", "german"])
def on_german_file(request, tmp_path, monkeypatch):
    (tmp_path / "german.csv").write_text(GERMAN)
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(tmp_path))

    def lab(query):
        page_state, is_upload = PageState(), request.param == "upload"
        file = "&file=german.csv" if is_upload else ""
        assert page_state.open_link(f"?lab=density&data={request.param}{file}&x=y&{query}") == []
        if is_upload:
            assert page_state.take_upload(Source("german.csv", GERMAN.encode())) == []
        page_state.open_link(page_state.query)  # today's link must say the same
        return page_state.session.lab

    return lab


def test_an_old_link_reads_its_file_as_it_did(on_german_file):
    old, new = on_german_file("v=1"), on_german_file("v=2")
    assert old.source.reading == Reading(
        flags="words", times="text", na="blank", likert="words", censored="blank"
    )
    assert list(old.table.columns) == ["x", "y"] and old.table.texts["region"].is_blank.sum() == 2
    assert new.source.reading == Reading() and list(new.table.texts) == ["region"]


def test_a_point_in_an_old_condition_is_a_decimal_point(on_german_file):
    assert on_german_file("v=1&where=x>=1.000").table.rows == 5
    assert on_german_file("v=2&where=x>=1.000").table.rows == 2
    assert on_german_file("v=1&blank=x=2.500").table.column("x").is_blank.argmax() == 2


@pytest.mark.parametrize("where", ["code = 1.000", "x = v1.000", "x > 0.125", "x > 1.5", "no sign"])
def test_other_old_conditions_stay_as_they_are(where):
    assert Link.of(f"?v=1&data=upload&as_text=code&where={where}").fields["where"] == [where]


@pytest.mark.parametrize("data", ["", "&data=mcycle", "&data=sim-mixture"])
def test_an_old_link_without_a_file_gains_no_reading(data):
    assert "flags" not in Link.of(f"?v=1&lab=density{data}").fields


def test_a_manova_of_version_1_gives_the_observed_means():
    lab = Tab("?v=1&lab=manova&data=penguins&groups=species&groups=sex&show=means").lab
    frame = load("penguins").frame().dropna(subset=[*lab.columns, "sex"])
    expected = frame.groupby("species", observed=True)[list(lab.columns)].mean()
    np.testing.assert_allclose(lab.results()["groups"]["means"], expected)
