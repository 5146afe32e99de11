import numpy as np
import pytest
from numpy.testing import assert_allclose

from smoothlab import engine


@pytest.mark.parametrize("is_weighted", [False, True])
def test_bands_multiply_as_the_dense_rows_do(awkward_x, is_weighted):
    random, n = np.random.default_rng(1), len(awkward_x)
    line, curve, y = random.normal(size=(3, n))
    columns = {"line": line, "x": awkward_x, "group": random.choice([*"abc"], n), "curve": curve}
    model = engine.Additive(engine.Inputs(columns, y), linear=["line"])
    parts = [basis.raw(basis.variable.values).toarray() for basis in model.bases.values()]
    dense = np.column_stack([np.ones(n), *parts])
    weights = random.uniform(size=n) if is_weighted else np.ones(n)
    gram = model.design.raw.gram(weights if is_weighted else None)
    assert_allclose(gram, dense.T * weights @ dense, rtol=1e-11, atol=1e-12)
    assert_allclose(model.design.raw.sums(weights), weights @ dense)
    coefficients, rows = random.normal(size=(len(gram), 2)), np.array([7, 3, 7])
    assert_allclose(model.design.raw[rows] @ coefficients, dense[rows] @ coefficients)
