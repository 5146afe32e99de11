import numpy as np
import pytest

from smoothlab.engine import extent_of

_random = np.random.default_rng(0)


@pytest.mark.parametrize(
    "values",
    [
        _random.normal(size=10**5),
        _random.exponential(size=500),
        [0] * 97 + [1, 2, 3],
        [1, 2],
        [5] * 9 + [6],
    ],
)
def test_ordinary_columns_have_no_far_values(values):
    extent = extent_of(np.array(values, dtype=float))
    assert extent.bulk == extent.whole == (min(values), max(values))
    assert len(extent.outliers) == 0


def test_codes_for_missing_on_both_sides_are_far():
    bulk = _random.normal(50, 5, 40)
    extent = extent_of(np.append(bulk, [9999, 9999, -999]))
    assert extent.bulk == (bulk.min(), bulk.max())
    assert extent.outliers.tolist() == [-999, 9999, 9999]
