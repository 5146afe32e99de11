"""Answers in words become numbers in their order."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from smoothlab.datasets import hints, prepare, read
from smoothlab.engine import Refusal

FIVE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
SEVEN = [*FIVE[:2], "Slightly disagree", "Neither agree nor disagree", "Slightly agree", *FIVE[3:]]
OWN = ["Awful", "So-so", "Lovely"]


def survey(**items):
    frame = pd.DataFrame({name: np.resize(words, 14) for name, words in items.items()})
    return frame.to_csv(index=False).encode()


@pytest.mark.parametrize(
    "scale",
    [
        FIVE,
        SEVEN,
        [*FIVE[:2], *FIVE[3:]],
        ["Never", "Seldom", "Sometimes", "Often", "Always"],
        ["very dissatisfied", "dissatisfied", "neutral", "satisfied", "very satisfied"],
    ],
)
def test_the_usual_scales_are_recognised(scale):
    table = read(survey(a=scale, b=scale[::-1]))
    assert_array_equal(table.column("a").values, np.resize(np.arange(len(scale)) + 1, 14))
    assert table.groups("b").labels == tuple(scale) and f"1 = “{scale[0]}”" in table.remarks[0]


def test_an_item_that_lacks_some_answers_has_the_codes_of_the_others():
    table = read(survey(a=FIVE, b=["Agree", "Disagree", "Don’t know"], c=[*FIVE[:2], *FIVE[3:]]))
    assert_array_equal(table.column("b").values[:3], [4, 2, np.nan])
    assert table.column("c").values[:4].tolist() == [1, 2, 4, 5]


def test_two_blocks_keep_their_own_scales():
    table = read(survey(a=FIVE, b=FIVE, c=FIVE, d=SEVEN, e=SEVEN))
    assert (table.column("a").values.max(), table.column("d").values.max()) == (5, 7)


def test_the_answers_can_stay_words():
    assert list(read(survey(a=FIVE, x=[1, 2]), likert="words").texts) == ["a"]


def test_other_words_are_put_in_order_once_for_all_items():
    table = read(survey(a=OWN, b=OWN[::-1], c=OWN, d=OWN[1:], sex=["f", "m"]))
    assert [hint.code for hint in hints(table)] == ["unordered_answers"]
    ready = prepare(table, ordinal=["|".join(OWN)], where=["a != Awful"])
    assert ready.matrix(["a", "b", "d"])[:2].tolist() == [[2, 2, 3], [3, 1, 2]]
    assert list(ready.texts) == ["sex"] and "3 = “Lovely”" in ready.remarks[0]
    with pytest.raises(Refusal, match="Add “Lovely” to the order"):
        prepare(table, ordinal=["Awful|So-so"])
