"""What the home page offers: groups of labs, examples, and labs that suit a table."""

import numpy as np
import pandas as pd
import pytest

from helpers.labs import INPUTS
from helpers.tab import Tab
from smoothlab.dashboard.core.link import Link
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page import contents
from smoothlab.dashboard.page.suggestions import PATTERNS, suggestions
from smoothlab.datasets import load, read

RANDOM = np.random.default_rng(0)
ONE = pd.DataFrame(RANDOM.uniform(1, 9, (40, 3)), columns=[*"abc"]).to_csv(index=False).encode()


def as_file(name):
    """Without what the catalogue knows of a bundled table."""
    return load(name).frame().to_csv(index=False).encode()


def suggested(content):
    table = read(content if isinstance(content, bytes) else content.to_csv(index=False).encode())
    return {each.key: dict(each.columns) for each in suggestions(table)}


def test_each_lab_has_an_entry_and_each_pattern_has_a_lab():
    groups = contents.lab_groups()
    entries = [entry for group in groups for entry in group.entries]
    assert sorted(entry.lab.key for entry in entries) == sorted(LABS)
    assert len(groups) == len(contents.QUESTIONS["group"]), "Add the lab to questions.toml."
    patterns = {name for entry in entries for name in entry.reasons}
    assert patterns == {"matrix", *(pattern.__name__ for pattern in PATTERNS)}


def test_a_new_lab_needs_only_an_entry(monkeypatch):
    new = type("New", (), {"key": "new", "title": "New"})
    entry = {"asks": "Why?", "suggest": {"measurement": "Look at {x}."}}
    groups = [{"name": "First", "about": "", "labs": {"new": entry}}, *contents.QUESTIONS["group"]]
    monkeypatch.setitem(contents.QUESTIONS, "group", groups)
    monkeypatch.setattr(contents, "all_labs", lambda: {**LABS, "new": new})
    [shown] = contents.lab_groups()[0].entries
    assert shown.asks == "Why?" and contents.pictures()["new"].startswith("<svg")
    assert [each.reason for each in suggestions(load("galaxies"))] == ["Look at “velocity”."]


@pytest.mark.parametrize("example", contents.examples(), ids=lambda example: example.lab.key)
def test_an_example_opens_on_real_data(example):
    tab = Tab(example.link)
    assert tab.parts["reading"] and not tab.parts["refusal"] and not tab.notes("problem")
    assert not tab.lab.table.credit.startswith("Simulated") and tab.lab.table.truth is None


@pytest.mark.parametrize("name", ["penguins", "airquality", "co2_weekly", "twosets", "galaxies"])
def test_a_suggestion_opens_on_the_columns_that_it_names(name):
    tab = Tab().open("mine.csv", as_file(name))
    overview, *links = tab.parts["suggestions"]
    assert overview["is_main"] and links and not any(each["is_main"] for each in links)
    tab.ask("link", query=overview["link"])
    assert tab.lab.key == "overview" and tab.lab.source.file == "mine.csv"
    assert not tab.parts["refusal"] and not tab.notes("problem")
    for each in links:
        tab.ask("link", query=each["link"])
        assert tab.lab.title == each["title"] and tab.lab.source.file == "mine.csv"
        assert not tab.parts["refusal"] and not tab.notes("problem")
        used = {name for names in tab.lab.column_settings().values() for name in names}
        named = {name for name in tab.lab.table.every if f"“{name}”" in each["reason"]}
        assert named and named <= used


def test_the_suggestions_follow_the_kind_of_table():
    items = [f"{trait}{k}" for trait in "ACENO" for k in range(1, 6)]
    questionnaire = suggested(as_file("bfi"))
    assert next(iter(questionnaire.items())) == ("factor", {"columns": items})
    assert "cca" not in questionnaire
    assert suggested(as_file("penguins"))["manova"]["groups"] == ["species"]
    assert suggested(as_file("twosets"))["cca"]["left"] == ["a1", "a2", "a3"]
    assert list(suggested(load("usarrests").frame().corr(numeric_only=True))) == ["factor"]
    feeds = pd.DataFrame({"id": range(60), "gain": RANDOM.normal(size=60), "feed": [*"abc"] * 20})
    assert suggested(feeds) == {"density": {"x": ["gain"], "group": ["feed"]}}
    assert suggested(feeds[["id", "feed"]]) == {}


@pytest.mark.parametrize(
    ("names", "response"),
    [
        ("first a b last", "first"),
        ("first y b last", "y"),
        ("first a Outcome last", "Outcome"),
        ("x y b z", "x"),
        ("last a b first", "first"),
    ],
)
def test_the_suggested_response_is_named_so_or_is_the_end_that_the_rest_explain(names, response):
    a, b, noise, unrelated = np.random.default_rng(1).normal(size=(4, 200))
    ends = [a + b + noise, unrelated][:: -1 if names.startswith("last") else 1]
    frame = pd.DataFrame(dict(zip(names.split(), [ends[0], a, b, ends[1]], strict=True)))
    found = suggested(frame)
    assert found["trend"]["y"] == found["additive"]["y"] == [response] != found["trend"]["x"]


def test_the_home_page_shows_the_latest_file_as_it_was_prepared():
    tab = Tab()
    assert tab.parts.get("open_file") is None
    tab.open("mine.csv", ONE).ask("add", name="where", texts=["a > 3"])
    rows = tab.lab.table.rows
    tab.ask("link", query=contents.examples()[0].link).ask("page", page="home").reload()
    file = tab.parts["open_file"]
    assert file["title"] == "mine.csv" and f"{rows} rows and 3 columns" in file["about"]
    assert tab.ask("link", query=file["labs"][0]["link"]).lab.table.rows == rows < 40
    assert Link.of(file["link"]).page == "data"


def test_a_file_that_cannot_be_read_yet_leads_to_its_question():
    content = (INPUTS / "full_width_title.csv").read_bytes()
    tab = Tab().open("mine.csv", content)
    assert (question := tab.parts["refusal"])
    file = tab.ask("page", page="home").parts["open_file"]
    assert file["labs"] is None
    assert tab.ask("link", query=file["link"]).parts["refusal"] == question


def test_after_an_example_a_lab_on_the_home_page_opens_on_its_own_data():
    tab = Tab("?lab=density&data=faithful")
    assert tab.ask("lab", key="local").lab.source.data == "faithful"
    tab.ask("page", page="home").ask("lab", key="factor")
    assert tab.lab.source.data == tab.lab.example


def test_the_data_page_leads_back_only_to_the_lab_that_the_visitor_came_from():
    tab = Tab().open("mine.csv", ONE)
    assert "back" not in tab.parts["heading"] and "back" not in tab.reload().parts["heading"]
    tab.ask("lab", key="pca").ask("page", page="data")
    assert tab.parts["heading"]["back"][0] == tab.reload().parts["heading"]["back"][0] == "pca"
    assert "back" not in tab.ask("page", page="home").ask("page", page="data").parts["heading"]
    assert "back" not in Tab("?lab=pca&page=data").parts["heading"]
