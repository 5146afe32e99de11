"""Links and lessons that users have stored."""

import json
from pathlib import Path

import pytest

from helpers.labs import in_each_view
from smoothlab.dashboard.core.link import Link
from smoothlab.dashboard.export.tables import summary
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.lessons.checking import mistakes_in
from smoothlab.dashboard.lessons.library import place_named
from smoothlab.dashboard.lessons.staging import Staged, recap_of
from smoothlab.dashboard.page.page_state import PageState

FOLDER = Path(__file__).parent
LINKS, DEFAULTS, CHANGED_IN_2 = (
    json.loads((FOLDER / f"{name}.json").read_text("utf-8"))
    for name in ("links", "defaults", "defaults-2")
)


@pytest.mark.parametrize("link", LINKS)
def test_a_link_gives_the_numbers_that_it_gave(link):
    page_state = PageState()
    assert page_state.open_link(link) == []
    (_, names), (_, values) = summary(page_state.session.lab).columns
    found = dict(zip(names, values, strict=True))
    for name, kept in LINKS[link].items():
        assert found[name] == (kept if isinstance(kept, str) else pytest.approx(kept, rel=2e-3))
    asked, opened = vars(Link.of(link)), vars(Link.of(page_state.query))
    assert all(opened[part] == asked[part] for part in asked if asked[part] and part != "fields")


def test_a_link_selects_the_rows_that_it_selected():
    for link, rows in json.loads((FOLDER / "selections.json").read_text("utf-8")).items():
        page_state = PageState()
        assert page_state.open_link(link) == []
        assert page_state.session.lab.results()["picked_rows"].tolist() == rows


@pytest.mark.parametrize("key", DEFAULTS)
@pytest.mark.parametrize("version", [1, 2])
def test_a_short_link_means_what_it_meant(version, key):
    lab, kept = LABS[key](), DEFAULTS[key] | (CHANGED_IN_2[key] if version == 2 else {})
    assert lab.apply(Link.of(f"?v={version}&lab={key}").fields) == []
    settings, now = lab.settings(), {name: lab.value(name) for name in kept}
    for _ in in_each_view(lab):  # a setting that only some views have makes its first choice there
        now |= {name: lab.value(name) for name in kept if now[name] is None is not kept[name]}
    spelled = {name: v if v is None else settings[name].to_texts(v) for name, v in now.items()}
    assert spelled == kept


def test_a_link_from_a_later_release_says_so():
    with pytest.raises(ValueError, match="has version “99”.*Use a newer release"):
        PageState().open_link("?v=99&lab=density")


def test_the_lesson(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(FOLDER / "course"))
    assert list(mistakes_in(FOLDER / "course")) == []
    staged = Staged(*place_named("window.3"))
    first, second = staged.prose(*staged.step.every("text"))
    assert first[1] == ("em", "flow") and second == [("", "A second paragraph.")]
    assert "".join(text for _, text in first) == (
        "The flow of 12 rivers, as <b>text</b> in {braces}, peaks near 12. note: this line is text "
        "too, and Silverman gives 2.80."
    )


def test_the_lesson_of_version_2(monkeypatch):
    monkeypatch.setenv("SMOOTHLAB_COURSE", str(FOLDER / "course-2"))
    assert list(mistakes_in(FOLDER / "course-2")) == []
    staged = Staged(*place_named("span.1"))
    assert recap_of(staged.lesson) == [
        [("", "A small "), ("strong", "span"), ("", " follows the noise.")],
        [("", "A large span flattens peaks, and gives a biased fit.")],
    ]
    assert staged.plots == ["fit"] and len(Staged(staged.lesson, 1).plots) == 2
    assert [staged.prose(choice.feedback) for choice in staged.step.choices[1:]] == [
        [[("", "A span of "), ("", "0.1"), ("", " puts fewer observations in each window.")]],
        [[("", "The degrees of freedom describe the fit, and not the data.")]],
    ]
