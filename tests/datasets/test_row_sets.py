"""Sets of rows and their text."""

import re
import zlib
from base64 import urlsafe_b64encode

import numpy as np
import pytest

from smoothlab.datasets import RowSet
from smoothlab.datasets.row_sets import LAST_ROW
from smoothlab.engine import Refusal


def packed(bits: bytes) -> str:
    return "z" + urlsafe_b64encode(zlib.compress(bits)).decode().rstrip("=")


@pytest.mark.parametrize(
    ("numbers", "text"),
    [([], ""), ([1], "1"), ([9, 3, 8, 7, 7], "3,7-9"), (range(1, 10**6 + 1), "1-1000000")],
)
def test_a_few_runs_are_readable(numbers, text):
    assert str(RowSet(numbers)) == text
    assert RowSet.parse(text).numbers.tolist() == sorted(set(numbers))


def test_a_list_may_overlap_and_come_in_any_order():
    assert str(RowSet.parse("8-12, 2,1-3,9,,10-11")) == "1-3,8-12"


@pytest.mark.parametrize("share", [0.001, 0.1, 0.5, 0.99])
def test_a_scattered_set_comes_back_from_a_short_text(share):
    numbers = 1 + np.flatnonzero(np.random.default_rng(0).random(100_003) < share)
    text = str(RowSet(numbers))
    assert re.fullmatch(r"z[\w-]+", text)
    assert np.array_equal(RowSet.parse(text).numbers, numbers)
    entropy = -100_003 * (share * np.log2(share) + (1 - share) * np.log2(1 - share))
    assert 6 * len(text) < 2 * entropy


def test_the_packed_form_has_the_first_row_in_the_highest_bit():
    assert str(RowSet.parse(packed(bytes([0b1010_0000, 0b0000_0001])))) == "1,3,16"


def test_sets_combine_as_pythons_do():
    a, b = (set(np.random.default_rng(seed).integers(1, 90, 40).tolist()) for seed in (1, 2))
    left, right = RowSet(list(a)), RowSet(list(b))
    assert left | right == RowSet(list(a | b))
    assert left & right == RowSet(list(a & b))
    assert left - right == RowSet(list(a - b))
    assert left != right and not left - left
    assert left.holds(range(200)).tolist() == [number in a for number in range(200)]
    for count in (30, 200):
        assert np.array_equal(left.among_first(count), left.holds(range(1, count + 1)))


@pytest.mark.parametrize(
    "text",
    [
        "0",
        "5-3",
        "a",
        "1;2",
        "٣",
        f"1-{LAST_ROW + 1}",
        "z",
        "z!!",
        "zé",
        pytest.param("1," * 200_000, id="too long"),
        pytest.param(packed(b"\xaa" * 99)[:-3], id="cut short"),
        pytest.param(packed(b"\xff" * 10**7), id="too large when unpacked"),
        pytest.param(packed(b"\xff" * (LAST_ROW // 8 + 1)), id="just too large"),
    ],
)
def test_a_bad_text_is_refused(text):
    with pytest.raises(Refusal):
        RowSet.parse(text)
