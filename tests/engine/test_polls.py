import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from smoothlab import engine


@given(st.lists(st.floats(-1e100, 1e100).filter(lambda x: abs(x) > 1e-100 or not x), min_size=1))
def test_every_answer_falls_into_one_of_a_few_bins(answers):
    edges = engine.answer_bins(answers)
    assert 2 <= len(edges) <= 9
    assert (np.diff(edges) > 0).all()
    assert edges[0] <= min(answers) and max(answers) < edges[-1]


def test_absurd_answers_get_open_bins_and_leave_the_rest_round():
    answers = [0.12, 0.18, 0.2, 0.3, 0.3, 0.34, 0.41, 0.47, -5e6, 1e9]
    assert engine.answer_bins(answers).tolist() == [-np.inf, 0.1, 0.2, 0.3, 0.4, 0.5, np.inf]


def test_bins_need_answers():
    with pytest.raises(engine.Refusal):
        engine.answer_bins([])


def test_choices_are_counted_by_their_error_and_their_side():
    candidates, errors = [1, 2, 4, 8, 16], [3.0, 1.05, 1.02, 1.5, 4.0]
    judged = engine.choices_by_eye([16, 1, 2, 8, 8, 8.1, 4], candidates, errors, best=(3, 1.0))
    assert judged.counts.tolist() == [1, 1, 1, 3, 1]
    assert (judged.near, judged.below, judged.above) == (2, 1, 4)
    assert (judged.median, judged.median_excess) == (3, 0.5)
