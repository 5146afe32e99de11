"""The exports of additive models, against outside values."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from helpers.labs import assert_script_repeats, opened
from smoothlab import engine
from smoothlab.dashboard.export.files import files_of
from smoothlab.datasets import Source


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    random, n = np.random.default_rng(0), 80
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=n, freq="3D")})
    frame["x"], frame["w"] = random.uniform(0, 5, n), random.integers(0, 4, n)
    frame["kind"], frame["score"] = np.resize([*"abc"], n), random.integers(0, 15, n)
    frame["y"] = np.sin(frame.x) + np.arange(n) / 30 + 0.2 * random.normal(size=n)
    frame["due"] = frame.day + pd.to_timedelta(random.integers(0, 30, n), "D")
    frame["far"] = frame.x.mask(frame.index == 3, 999)
    frame.loc[5, "y"] = frame.loc[8, "x"] = np.nan
    frame.to_csv(path := tmp_path_factory.mktemp("own") / "own.csv", index=False)
    return Source.at(path)


def exported(lab, name):
    file = next(file for file in files_of(lab) if file.name == f"{name}.csv")
    return pd.read_csv(io.BytesIO(file.content()))


@pytest.mark.parametrize(
    "query",
    [
        "y=due&columns=day&columns=kind&columns=far&far=true&show=surfaces",
        "y=score&columns=x&columns=w&family=poisson&subject=kind&show=effects",
        "y=y&columns=day&columns=x&noise_model=serial-varying&terms=x:trace=4",
        "y=y&columns=kind&family=gaussian-or-binomial&noise_model=varying",
        "y=y&columns=x&columns=w&columns=score&terms=w:ordered&terms=score:categorical&"
        "terms=x:df=4&degree=0&widening=2&show=effects&term=w",
    ],
)
def test_the_script_follows_settings_that_go_together(query, own):
    lab = opened("additive", query, own)
    assert_script_repeats(lab)
    assert all(file.content() for file in files_of(lab) if file.name.endswith(".csv"))


def test_the_terms_add_up_to_the_fit_and_to_the_log_odds(own):
    lab = opened("additive", "y=y&columns=x&columns=day&columns=kind", own)
    rows = exported(lab, "rows").query("Used")
    added = lab.results()["intercept"] + rows.filter(like="Term: ").sum(axis=1)
    np.testing.assert_allclose(added, rows.Fitted)
    np.testing.assert_allclose(added + rows.Residual, rows.y)
    terms = exported(lab, "terms").groupby("Term").first()
    assert (terms.Category["kind"], terms.Value["x"]) == ("a", rows.x.min())
    assert terms.Date["day"].startswith("2020-01-01")

    lab = opened("additive", "data=kyphosis")
    assert_script_repeats(lab)
    rows = exported(lab, "rows")
    added = lab.results()["intercept"] + rows.filter(like="Term: ").sum(axis=1)
    np.testing.assert_allclose(added, rows["Log-odds"])
    np.testing.assert_allclose(1 / (1 + np.exp(-added)), rows["Probability of present"])


def test_the_contrasts_are_those_of_least_squares(own):
    lab = opened("additive", "y=y&columns=x&columns=kind&terms=x:linear&noise_model=constant", own)
    rows, found = exported(lab, "rows").query("Used"), exported(lab, "contrasts")
    design = np.column_stack([np.ones(len(rows)), rows.x, rows.kind == "b", rows.kind == "c"])
    (beta, (rss,), *_), left = np.linalg.lstsq(design, rows.y), len(rows) - 4
    errors = np.sqrt(rss / left * np.linalg.inv(design.T @ design).diagonal())
    assert list(found.Change) == ["Increase of 1", "a to b", "a to c"]
    np.testing.assert_allclose(found.Effect, beta[1:])
    np.testing.assert_allclose(found["95% upper"], (beta + stats.t.ppf(0.975, left) * errors)[1:])
    with pytest.raises(engine.Refusal, match="no one slope"):
        opened("additive").get("fit").contrasts("x1")


def test_the_table_of_effects_keeps_every_digit():
    lab = opened("additive", "data=airquality&show=effects")
    widths = exported(lab, "table_table").Bandwidth
    np.testing.assert_allclose(widths, list(lab.results()["bandwidths"].values()), rtol=1e-13)
