"""Which positions a site holds of a step, and that each is the live page's own."""

import json

import numpy as np
import pytest

from helpers.static_site import COURSE, read_data
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.lessons.library import on_offer
from smoothlab.dashboard.page.rendered_view import RenderedView
from smoothlab.dashboard.page.slider_positions import slider_positions
from smoothlab.dashboard.page.steps import Stepper
from smoothlab.dashboard.plots.live import packed
from smoothlab.dashboard.static_site.dimensions import typed
from smoothlab.dashboard.static_site.planning import plan_step
from smoothlab.dashboard.static_site.player import StepPlayer
from smoothlab.dashboard.static_site.recording import record_step
from smoothlab.datasets import course
from smoothlab.engine import Refusal


@pytest.fixture(autouse=True)
def small_course(monkeypatch):
    monkeypatch.setenv(course.VARIABLE, str(COURSE))


@pytest.fixture
def one_step(tmp_path, monkeypatch):
    def plan(text):
        (tmp_path / "own.lesson").write_text(f"version: 2\ntitle: Own\n\n## One\n{text}\n", "utf-8")
        monkeypatch.setenv(course.VARIABLE, str(tmp_path))
        return plan_step("own.1")

    return plan


def recorded(place, folder):
    """Return the step, and for each grid every position's record with its arrays."""
    step, arrays = read_data(folder / record_step(plan_step(place), folder, lambda: None))
    grids = []
    for grid in step["grids"]:
        files = [(grid["at_hand"], arrays), *(read_data(folder / f["name"]) for f in grid["files"])]
        grids.append({key: (each, own) for data, own in files for key, each in data.items()})
    return step, arrays, grids


def live(query, *requests):
    stepper = Stepper()
    for request in ({"kind": "link", "query": query}, *requests):
        stepper.shown(answer := stepper.take([request]))
    text, arrays = packed(answer.view.news(RenderedView()))
    return json.loads(text), arrays


def columns_of(news, arrays, held=None):
    """Return the bytes of each plotted column, after some news."""
    patches = news.get("patches", ())
    found = {} if any("blueprint" in patch for patch in patches) else dict(held or {})
    for patch in patches:
        for index, layer in patch["layers"].items():
            for name, column in layer["data"].items():
                if isinstance(column, dict):
                    found[patch["name"], index, name] = arrays[slice(*column["bytes"])]
    return found


@pytest.mark.parametrize("place", ["tour.2", "tour.3", "tour.6", "more.1", "more.2"])
def test_a_position_holds_what_the_live_page_shows_at_its_link(place, tmp_path):
    step, step_arrays, grids = recorded(place, tmp_path)
    for grid, positions in zip(step["grids"], grids, strict=True):
        assert positions.keys() == grid["queries"].keys()
        for key in list(positions)[:: len(positions) // 4 + 1]:
            record, arrays = positions[key]
            for mode, first, news in zip(
                ("", "&mode=present"), grid["first_views"], record["views"], strict=True
            ):
                parts, live_arrays = live(grid["queries"][key] + mode)
                shown = first | news
                refusal = parts["refusal"].get("message", "").replace(", or other data", "")
                assert shown["refusal"].get("message", "") == refusal
                assert shown["reading"] in parts["reading"] and shown["formula"] == parts["formula"]
                assert shown["states"].items() <= parts["states"].items()
                if not parts["refusal"]:
                    plotted = columns_of(news, arrays, columns_of(first, step_arrays))
                    assert shown["reading"] and plotted == columns_of(parts, live_arrays)
            if "checked" in record and not parts["refusal"]:
                checked, _ = live(grid["queries"][key], {"kind": "check"})
                assert step["panels"][""] | record["checked"] == checked["lesson"]


def test_a_refusal_offers_no_other_data(tmp_path):
    _, _, [positions] = recorded("more.1", tmp_path)
    refusals = [record["views"][0].get("refusal") for record, _ in positions.values()]
    endings = {each["message"].split(". ")[-1] for each in refusals if each}
    assert "Choose more variables." in endings and "other data" not in str(endings)


def test_a_slider_has_its_rules_its_solution_and_the_values_in_the_text():
    plan = plan_step("tour.3")
    [grid] = plan.grids
    [slider] = grid.dimensions
    parts = StepPlayer("tour.3").first_view.parts
    spec = next(spec for spec in parts["specs"] if spec["name"] == "bandwidth")
    texts = [text for [text] in slider.options]
    assert {"0.15", "0.437", "0.905", *(rule for rule, _ in spec["rules"])} <= {*texts}
    assert (texts[slider.start], texts[plan.end[0]]) == ("0.15", "0.905")

    # A hand reaches every value, because the live slider sends each one's place.
    places = [place for place in slider.places if place is not None]
    track = set(map(float, slider_positions(spec, parts["states"]["bandwidth"])))
    assert len({*places}) == len(places) > 35 and {*places} <= track
    assert np.allclose(places, [float(text) for text in texts[: len(places)]], rtol=0.05)


def test_values_closer_than_the_live_sliders_stops_each_get_their_own(one_step):
    plan = one_step(
        "link: ?v=2&lab=local&data=mcycle&span=0.3\ncontrols: span\nTry 0.3001, or else 30.02%."
    )
    [slider] = plan.grids[0].dimensions
    places = [slider.places[slider.index_of([text])] for text in ("0.3", "0.3001", "0.3002")]
    assert len({*places}) == 3


def test_a_slider_that_plays_has_every_step():
    [slider] = plan_step("backfitting.5").grids[0].dimensions
    assert [int(text) for [text] in slider.options] == list(range(241))


def test_settings_that_replace_each_other_are_not_combined(one_step):
    plan = one_step("link: ?v=2&lab=local&data=mcycle&span=0.6\ncontrols: span df\nLook.")
    [grid] = plan.grids
    assert {each.name for each in grid.dimensions} == {"span", "df"}
    assert plan.size == sum(len(each.options) for each in grid.dimensions) - 1


@pytest.mark.parametrize(
    ("link", "control"),
    [("lab=local&span=0.6", "span"), ("lab=local&method=kernel&bandwidth=9", "bandwidth")],
)
def test_a_solution_in_other_terms_adds_no_slider_that_gives_it_away(one_step, link, control):
    plan = one_step(
        f"link: ?v=2&data=mcycle&{link}\ncontrols: {control}\ntask: Reach 10 df.\nexplain: So.\n"
        "goal: abs(now.df - solution.df) < 0.01\nsolution: df=10"
    )
    assert [[each.name for each in grid.dimensions] for grid in plan.grids] == [[control]] * 2
    assert max(len(text) for [text] in plan.grids[0].dimensions[0].options) < 8


def test_a_box_becomes_a_menu_with_the_solution_among_wrong_values(tmp_path):
    step, _, _ = recorded("groups.5", tmp_path)
    [spec] = step["grids"][0]["first_views"][0]["specs"]
    values = [value for value, _ in spec["options"]]
    assert spec["kind"] == "menu" and values == ["22", "23", "24", "25", "26", "27"]


def test_a_menu_has_no_value_that_its_box_would_reject():
    menu = typed(LABS["factor"].settings()["cases"], "20", ["125"])
    assert menu.options == [("20",), ("125",), ("230",)]  # but not -32.5, 72.5 or 177.5


def test_a_gesture_that_the_step_cannot_take_is_neither_offered_nor_mentioned(tmp_path):
    with_slider, without = (recorded(f"tour.{k}", tmp_path)[0]["grids"][0] for k in (1, 4))
    for grid, takes_taps in ((with_slider, True), (without, False)):
        view = grid["first_views"][0]
        assert any(caption["taps"] for caption in view["captions"]) == takes_taps
        shown = [view[name] for name in ("captions", "patches", "descriptions", "heading")]
        assert ("(tap to" in json.dumps(shown)) == takes_taps
        assert not any(caption["selects"] for caption in view["captions"])
        assert "annotations" not in view and view["heading"]["tabs"] == []


def test_too_many_combinations_are_refused_with_the_step_and_the_remedy(one_step):
    link = "link: ?v=2&lab=local&data=sim-sine&method=kernel\n"
    with pytest.raises(Refusal, match=r"own.lesson:4: Step 1, “One”, has [\d,]+ comb.*controls: "):
        one_step(link + "controls: bandwidth kernel degree n noise\nLook.")


def test_a_task_that_the_sites_controls_cannot_solve_is_refused(one_step):
    link = "link: ?v=2&lab=pca&data=usarrests\ncontrols: components\n"
    with pytest.raises(Refusal, match="Step 1, “One”, has a task that no position"):
        one_step(link + "task: Filter.\nexplain: So.\ngoal: now.n < 50\nsolution: where=Murder<10")


@pytest.mark.slow
def test_every_built_in_task_can_be_solved_on_the_site():
    lessons = [lesson for lesson, is_own in on_offer() if not is_own]
    tasks = [(a.name, k + 1) for a in lessons for k, b in enumerate(a.steps) if b.kind == "task"]
    assert len(tasks) > 30
    for name, number in tasks:
        assert plan_step(f"{name}.{number}").size > 1
