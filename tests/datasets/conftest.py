import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose


@pytest.fixture(scope="session")
def clean():
    """One table with all the usual kinds of column, which every form of it must give again."""
    random, rows = np.random.default_rng(7), 30
    frame = pd.DataFrame(
        {
            "day": pd.date_range("2024-01-03", periods=rows, freq="5D").as_unit("s"),
            "größe": random.normal(2, 3, rows).round(2),
            "price": random.uniform(900, 90_000, rows).round(2),
            "count": random.integers(10, 3000, rows),
            "kind": np.resize(["café", "tea", "two words"], rows),
        }
    )
    frame.loc[[4, 17], "größe"] = np.nan
    return frame


@pytest.fixture(scope="session")
def assert_clean(clean):
    def check(table, also=()):
        assert list(table.every) == [*also, *clean.columns] and not table.questions
        days = (clean["day"] - pd.Timestamp(0)).dt.days
        assert table.column("day").is_date and table.column("day").values.tolist() == days.tolist()
        for name in ("größe", "price", "count"):
            assert_allclose(table.column(name).values, clean[name], rtol=1e-13)
        assert list(table.texts["kind"].cells) == clean["kind"].tolist()

    return check
