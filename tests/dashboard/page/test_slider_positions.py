"""The expected texts are those that Chromium gives for `String(number)` and `toPrecision(3)`."""

import pytest

from smoothlab.dashboard.page.slider_positions import slider_positions


def positions(low, high, step=1.0, *, log=False, whole=False):
    bounds = {"low": low, "high": high, "step": step}
    return slider_positions({"log": log, "whole": whole}, {"bounds": bounds})


@pytest.mark.parametrize(
    ("bounds", "expected"),
    [
        ((-0.2, 0.3, 0.1), ["-0.2", "-0.1", "0", "0.1", "0.2", "0.3"]),
        ((98.0, 101.0, 1.0), ["98", "99", "100", "101"]),
        ((9e-07, 1.1e-06, 1e-07), ["9e-7", "0.000001", "0.0000011"]),
        ((3.0, 3.0, 1.0), []),
    ],
)
def test_a_linear_slider_has_no_rounding_errors(bounds, expected):
    assert positions(*bounds) == expected


def test_a_log_slider_keeps_three_digits():
    texts = positions(1e-08, 1e22, log=True)
    assert len(texts) == 201
    assert texts[:3] + texts[-2:] == ["1e-8", "1.41e-8", "2e-8", "7.08e+21", "1e+22"]
    assert positions(112.5, 1000.0, log=True)[0] == "113"


def test_a_log_slider_of_whole_numbers_lists_each_once():
    assert positions(1.0, 20.0, log=True, whole=True) == [str(k) for k in range(1, 21)]
