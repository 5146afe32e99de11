"""A lab written outside the package: the one in the manual, and some with mistakes."""

import json
import re

import numpy as np
import panel as pn
import pytest

from helpers.labs import assert_script_repeats
from helpers.manual import OWN_LAB, PAGE
from smoothlab import datasets
from smoothlab.dashboard import authoring, catalogue, open_lab
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.export.script import as_script

LESSON = """version: 1
title: Polynomials
about: A higher degree follows the data more closely.

## A cubic
link: ?v=2&lab=polynomial&data=mcycle&x=times&y=accel&degree=3
claim: rmse > 30

The error is {rmse}.
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    for variable in (catalogue.VARIABLE, datasets.course.VARIABLE):
        monkeypatch.setenv(variable, "")  # so that what a command sets is undone
    (path := tmp_path / "polynomial.py").write_text(OWN_LAB, "utf-8")
    return path


def rewrite(file, old, new):
    assert old in OWN_LAB
    file.write_text(OWN_LAB.replace(old, new), "utf-8")


def test_run_prints_its_numbers_and_writes_its_exports(file, tmp_path, capsys):
    link, out = "?lab=polynomial&data=mcycle&degree=5", tmp_path / "out"
    assert main(["run", link, "--lab", str(file), "--out", str(out)]) == 0
    x, y = datasets.load("mcycle").matrix(["times", "accel"]).T
    expected = np.sqrt(np.mean((y - np.polyval(np.polyfit(x, y, 5), x)) ** 2))
    assert json.loads(capsys.readouterr().out)["results"]["rmse"] == pytest.approx(expected)
    assert {"analysis.py", "view.html", "numbers.xlsx"} <= {path.name for path in out.iterdir()}
    assert_script_repeats(open_lab("polynomial", "mcycle", degree=5))


def test_its_class_makes_a_dashboard(file):
    catalogue.offer_labs([file])
    lab = open_lab(catalogue.lab_named("polynomial"), "co2_weekly")
    whole = pn.Column(lab, lab.plot("fit"))
    whole.get_root()
    [degree] = whole.select(pn.widgets.IntSlider)
    degree.value = 1
    assert lab.get("polynomial").degree() == 1
    assert any(lab.view().reading in pane.object for pane in whole.select(pn.pane.HTML))


def test_check_plays_a_lesson_on_it(file, tmp_path, capsys):
    (tmp_path / "own.lesson").write_text(LESSON, "utf-8")
    assert main(["check", str(tmp_path)]) == 1
    assert "no lab “polynomial”" in capsys.readouterr().out
    assert main(["check", str(tmp_path), "--lab", str(file)]) == 0


@pytest.mark.parametrize("helper", ["_ONE = np.ones(1)", "_ONE = lambda: 1", "_ONE = theme"])
def test_a_script_that_cannot_be_written_says_so(file, helper):
    rewrite(
        file,
        "def results(points, polynomial):",
        f"{helper}\ndef results(points, polynomial):\n    _ONE",
    )
    catalogue.offer_labs([file])
    script = as_script(open_lab("polynomial"))
    assert "cannot be written as a script" in script
    exec(script, {})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('key = "polynomial"', "", "defines no lab"),
        ('key = "polynomial"', 'key = "local"', "another lab has too"),
        ('key = "polynomial"', 'key = "My lab"', "lower-case letters"),
        ('title = "Polynomial"', "", "needs a title"),
        ("def view(", "def _view(", "needs the stage “view”"),
        ("polynomial(points, degree)", "polynomial(points, order)", "reads “order”"),
        ("    degree = ", '    menu = Count("A", "B", 0, 1)\n    degree = ', "every lab uses"),
    ],
)
def test_a_mistake_is_named_at_the_start(file, capsys, old, new, message):
    rewrite(file, old, new)
    assert main(["run", "local", "--lab", str(file)]) == 2
    assert message in capsys.readouterr().err


def test_a_missing_file(file, capsys):
    assert main(["run", "local", "--lab", str(file.with_name("other.py"))]) == 2
    assert "is not a Python file" in capsys.readouterr().err


def test_the_manual_lists_the_public_names():
    listed = re.findall(r"`(\w+)`", PAGE.rpartition("| For | Names |")[2])
    assert sorted(listed) == sorted(authoring.__all__)
