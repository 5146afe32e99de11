"""One short visit in each of the other two browser engines. Starting one takes most of its time."""

from urllib.parse import parse_qs

import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine
from smoothlab.dashboard.cli import main
from smoothlab.datasets import load

from ...serving import Client

FIT = """const layers = [...Bokeh.index.all_views()].map(({ model }) => model);
const { x, y } = layers.find(({ name }) => name === "fit/Fit").data_source.data;
return [Array.from(x), Array.from(y)];"""


def one(selector, within="document"):
    return f"{within}.querySelector({selector!r})"


def changed_setting(window, name, before=None):
    """The value in the address, once it differs from `before`."""
    window.wait_for(
        f"(new URLSearchParams(location.search).get({name!r}) ?? '') !== '{before or ''}'"
    )
    window.settle()
    return float(parse_qs(window.value("location.search")[1:])[name][0])


def test_a_visit(window, server, start_server, tmp_path):
    window.open(f"{server.url}?lab=local&data=mcycle&span=0.2")
    window.settle()
    a_slider_moves_the_fit(window)
    a_tap_moves_the_probe(window)
    a_drag_out_of_a_plot_selects_no_text(window)
    a_click_outside_closes_a_dialog(window)
    window.wait_for(f"{one('footer .formula svg')} !== null")
    assert window.value("errors") == []
    store = ["--store", str(tmp_path / "classes.sqlite")]
    with start_server(options=store) as with_class, Client(with_class.url) as presenter:
        presenter.call("sign in", key=with_class.instructor_key)
        a_student_joins_follows_and_answers(window, with_class.url, presenter)
    an_exported_page_opens_from_a_file(window, tmp_path)


def a_slider_moves_the_fit(window):
    track = one("[data-setting=span] [type=range]")
    window.drag(*(window.place_of(track, share) for share in (0.5, 0.6, 0.8)))
    span = changed_setting(window, "span", 0.2)
    grid, drawn = window.run(FIT)
    expected = engine.Loess(span, 1).fit(*load("mcycle").matrix(["times", "accel"]).T).predict(grid)
    assert_allclose(drawn, expected, atol=2e-4 * np.ptp(expected))


def a_tap_moves_the_probe(window):
    window.drag(window.place("fit", 45, -100))
    assert changed_setting(window, "probe") == pytest.approx(45, abs=0.2)


def a_drag_out_of_a_plot_selects_no_text(window):
    across = [window.place_of(one(part)) for part in ("footer .words", "aside .name")]
    window.drag(window.place("fit", 50, -100), window.place("fit", 48, -110), *across)
    assert window.value("getSelection().toString()") == ""
    window.settle()
    window.drag(*(window.place_of(one("footer .words"), share) for share in (0.05, 0.2, 0.4)))
    assert window.value("getSelection().toString()") != ""


def a_click_outside_closes_a_dialog(window):
    dialog = one("dialog[aria-label=Share]")
    window.click(one("#share"))
    window.wait_for(f"{one('.share .paragraph')} !== null")
    # Neither the dialog's own margin nor the end of a selection is outside.
    window.drag(window.place_of(dialog, 0.005))
    window.drag(window.place_of(one(".share .paragraph")), (5, 400))
    assert window.value(f"{dialog}.open")
    window.drag((5, 400))
    assert not window.value(f"{dialog}.open")


def a_student_joins_follows_and_answers(window, url, presenter):
    presenter.call("start class", name="Statistics")
    presenter.open("lesson=kernels.2")
    window.open(f"{url}?join={presenter.parts['class_code']}")
    window.wait_for("window.smoothlab?.parts.lesson?.index === 1")
    presenter.ask(kind="lesson", place="kernels.3")
    window.wait_for("smoothlab.parts.lesson.index === 2")
    presenter.call("ask step", place="kernels.3")
    window.wait_for(f"{one('.option')} !== null")
    window.settle()
    window.click(one(".option"))
    window.wait_for(f"{one('.question-status')}.textContent.includes('A, is saved')")
    presenter.until(lambda: presenter.parts.get("answer_count") == 1)
    assert window.value("errors") == []


def an_exported_page_opens_from_a_file(window, folder):
    assert main(["run", "local", "data=mcycle", "span=0.2", "--out", str(folder / "out")]) == 0
    window.open((folder / "out/view.html").as_uri())
    window.wait_for(f"{one('footer .formula svg')} !== null")
    window.settle()
    assert len(window.run(FIT)[0]) > 100
