"""The tally's rows, and the tasks by eye against the labs' own results."""

import numpy as np
import pytest

from smoothlab.dashboard import open_lab
from smoothlab.dashboard.classroom.asking import eye_tasks, eye_views, tally
from smoothlab.dashboard.classroom.asking.content import Content, of_a_step, typed_on_the_spot
from smoothlab.dashboard.lessons.questions import plain_text


def test_many_numbers_are_binned_without_regard_to_the_right_answer():
    rounds = [["0.1", "0.15", "0.2", "0.22", "0.3", "0.31", "0.38", "0.45", "999"], ["0.3", "0.33"]]
    near, far = (typed_on_the_spot("number", "", [], right).question for right in ("0.3±0.01", "7"))
    unmarked = tally.tally(near, rounds, is_marked=False)
    assert unmarked == tally.tally(far, rounds, is_marked=False)
    rows = tally.tally(near, rounds, is_marked=True)["rows"]
    assert [(plain_text(row["label"]), row["counts"], row["right"]) for row in rows] == [
        ("0.1 to under 0.2", [2, 0], [0, 0]),
        ("0.2 to under 0.3", [2, 0], [0, 0]),
        ("0.3 to under 0.4", [3, 2], [2, 1]),
        ("0.4 to under 0.5", [1, 0], [0, 0]),
        ("0.5 or more", [1, 0], [0, 0]),
    ]
    # A range also has wrong numbers in it, even if nobody gave one.
    wide = typed_on_the_spot("number", "", [], "0.45").question
    assert not any(row["is_right"] for row in tally.tally(wide, rounds, is_marked=True)["rows"])


def test_a_screen_gets_only_the_commonest_texts():
    texts = [f"text {k:03}" for k in range(100)] + ["TEXT 099"]
    shown = tally.tally(typed_on_the_spot("text", "", [], "").question, [texts], is_marked=False)
    assert (len(shown["rows"]), shown["left_out"], shown["rows"][0]["counts"]) == (60, 40, [2])


def test_a_stored_question_is_read_back_whole():
    content = of_a_step("bandwidth.2")
    assert Content.from_json(content.to_json()).to_json() == content.to_json()
    assert Content.from_json(content.to_json()).question.is_right("3")


def test_the_errors_by_eye_are_those_of_the_density_lab():
    task = eye_tasks.eye_task("?lab=density&data=sim-claw&n=400&kernel=epanechnikov&show=price")
    h = task.sketch.candidates[20]
    lab = open_lab("density", data="sim-claw", n=400, kernel="epanechnikov", bandwidth=h)
    results = lab.results()
    assert task.errors[20] == pytest.approx(results["risk"]["mise"])
    assert task.best[0] == pytest.approx(results["risk"]["best_bandwidth"])
    np.testing.assert_allclose(task.sketch.curve(h)[1], results["curve"]["density"])


@pytest.mark.parametrize(
    ("key", "settings", "name"),
    [
        ("local", {}, "span"),
        ("local", {"method": "kernel"}, "bandwidth"),
        ("local", {"method": "knn"}, "k"),
        ("splines", {}, "knots"),
        ("smoothing-spline", {}, "lam"),
    ],
)
def test_the_errors_by_eye_are_those_of_the_smoother_labs(key, settings, name):
    query = "".join(f"&{setting}={value}" for setting, value in settings.items())
    task = eye_tasks.eye_task(f"?lab={key}&data=sim-sine&n=80{query}")
    candidates = task.sketch.candidates
    value = int(candidates[4]) if name in ("k", "knots") else float(candidates[4])
    lab = open_lab(key, data="sim-sine", n=80, show="bias", **settings, **{name: value})
    risk = lab.results()["risk"]
    assert task.errors[4] == pytest.approx(risk["mse"])
    assert task.best[1] == pytest.approx(risk["least"]["mse"], rel=0.01)
    # The largest value is the smoothest, except that more knots give a rougher curve.
    reading = eye_views.errors_reading(task, [[candidates[-1]]])[-1]
    assert ("1 smoothed too little" if name == "knots" else "1 smoothed too much") in reading
    empty, second, _ = eye_views.errors_view(task, [[], [*candidates[[4, 4, 9]]]]).plots
    dots = second.marks[-1]
    assert (len(empty.marks[-1].x), dots.x.tolist()) == (0, candidates[[4, 4, 9]].tolist())
    assert dots.y[[0, 2]].tolist() == task.errors[[4, 9]].tolist() and dots.y[1] > dots.y[0]


@pytest.mark.parametrize(
    "link", ["", "?lab=pca", "?lab=density&data=faithful", "?lab=local&data=upload", "?lab=compare"]
)
def test_nothing_is_chosen_by_eye_without_a_true_error_curve(link):
    assert eye_tasks.noun_by_eye(link) == ""


def test_every_unseen_density_has_its_best_bandwidth_on_the_slider():
    for link in {eye_tasks.unseen_sample().partition("&seed")[0] for _ in range(200)}:
        task = eye_tasks.eye_task(link)
        assert task.sketch.candidates[5] < task.best[0] < task.sketch.candidates[-5]
