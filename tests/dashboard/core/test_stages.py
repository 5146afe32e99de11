"""The rules of stages, on a small lab that is written here."""

import importlib.util
import sys

import numpy as np
import pytest

from helpers.labs import assert_script_repeats
from smoothlab.dashboard.core.evaluator import _same
from smoothlab.dashboard.core.formatting import format_decimal
from smoothlab.dashboard.export.script import as_script
from smoothlab.datasets import load
from smoothlab.engine import Refusal

LAB = '''
import numpy as np

from smoothlab import engine
from smoothlab.dashboard.core.graph import switch
from smoothlab.dashboard.core.lab import Lab
from smoothlab.dashboard.core.settings import Amount, Choice, Text
from smoothlab.dashboard.core.view import View

_PERCENT = 100


def values(table):
    return table.column("waiting").values


def rows(values):
    return engine.Sample(values).rows


@switch
def centre(method):
    return _mean if method == "mean" else _trimmed_mean


def _mean(values):
    return values.mean()


def _trimmed_mean(values, trim):
    """Values beyond the two quantiles are left out."""
    if trim > 0.4:
        raise engine.Refusal("Too much is trimmed.")
    low, high = _quantiles(values, trim)
    return values[(low <= values) & (values <= high)].mean()


def _quantiles(values, share: float = 0.25):
    return np.percentile(values, [_PERCENT * share, _PERCENT * (1 - share)])


def spread(values):
    values = values - values.mean()
    return np.abs(values).mean()


def results(spread, label, centre=None):
    return {"centre": centre, "spread": spread, "label": label}


def view(centre):
    return View([], "", f"The centre is {centre:.1f}.", "")


class CentreLab(Lab):
    key, title, lead, example = "centre", "Centre", "A centre.", "faithful"

    method = Choice("Method", "The kind of centre.", {"mean": "Mean", "trimmed": "Trimmed"})
    trim = Amount("Trim", "The share left out at each end.", 0, 0.5, default=0.1)
    label = Text("Label", "Any text.", default="")
'''
WAITING = load("faithful").column("waiting").values


@pytest.fixture
def define(tmp_path, monkeypatch):
    def defined(source):
        (path := tmp_path / "centre.py").write_text(source)
        spec = importlib.util.spec_from_file_location("centre", path)
        monkeypatch.setitem(sys.modules, "centre", importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules["centre"])
        return sys.modules["centre"].CentreLab()

    return defined


def test_a_switch_decides_what_is_computed_shown_and_exported(define):
    lab = define(LAB)
    assert lab.get("centre") == WAITING.mean()
    assert "trim" in lab.idle() and "trim" not in as_script(lab)
    lab.method = "trimmed"
    low, high = np.quantile(WAITING, [0.1, 0.9])
    assert lab.get("centre") == WAITING[(low <= WAITING) & (high >= WAITING)].mean()
    assert lab.used()["trim"] == 0.1
    assert "# Values beyond the two quantiles are left out.\nif trim > 0.4:" in as_script(lab)
    assert_script_repeats(lab)


def test_only_the_stages_behind_a_change_are_computed_again(define):
    lab = define(LAB)
    lab.method = "trimmed"
    centre, spread = lab.get("centre"), lab.get("spread")
    lab.trim = 0.3
    assert lab.get("spread") is spread and lab.get("centre") != centre
    lab.source.where = ["waiting > 60"]
    assert lab.get("spread") < spread


def test_a_refusal_ends_with_its_cause_and_a_default_takes_its_place(define):
    lab = define(LAB)
    lab.param.update(method="trimmed", trim=0.5)
    with pytest.raises(Refusal, match="Too much is trimmed"):
        lab.view()
    assert "trim" in lab.offered()
    assert assert_script_repeats(lab)["results"]["centre"] is None
    lab.trim = 0
    assert lab.view().reading == f"The centre is {WAITING.mean():.1f}."


def test_a_stage_that_rebinds_an_input_does_not_change_it_for_the_rest_of_the_script(define):
    lab = define(LAB)
    assert "def compute_spread(values):" in as_script(lab)
    assert assert_script_repeats(lab)["results"]["centre"] == WAITING.mean()


@pytest.mark.parametrize("text", ['"""\nimport os', "a\n\n\n\ndef b", "\\", "it's {x}"])
def test_a_users_text_stays_text_in_the_script(define, text):
    lab = define(LAB)
    lab.label = text
    assert assert_script_repeats(lab)["results"]["label"] == text


def test_a_stage_cannot_take_the_name_of_a_setting(define):
    with pytest.raises(TypeError, match="The stage trim has the name of a setting"):
        define(LAB.replace("def spread(", "def trim("))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (1, True),
        (1, 1.0),
        (np.zeros(2), np.zeros(2)),
        ([np.zeros(2)], [np.zeros(2)]),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        (format_decimal(0.501), format_decimal(0.502)),
    ],
)
def test_inputs_that_only_look_alike_count_as_changed(old, new):
    assert _same(old, old) and not _same(old, new)
