"""The records of the density and neighbour labs, against SciPy and against plain sums."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree
from scipy.special import softmax
from scipy.stats import gaussian_kde, multivariate_normal

from helpers.labs import assert_script_repeats, exported_table, opened
from smoothlab.dashboard.export import tables


def used_rows(lab):
    return pd.DataFrame(dict(tables.rows(lab).columns)).query("Used")


@pytest.mark.parametrize(
    ("key", "settings", "said"),
    [
        ("density", "data=penguins x=body_mass_g group=sex weights=year", "for “female” and"),
        ("density", "data=penguins group=island bandwidth=2.5 kernel=cosine", "set to h = 2.5."),
        ("density", "data=co2_weekly x=date lower=1958-01-01", "lower bound 1958-01-01,"),
        ("density", "data=airquality x=Ozone weights=Wind lower=0 show=choosing", "five fixed"),
        ("density", "data=kyphosis x=Number bandwidth=least-squares-cv", "had no solution"),
        ("density", "data=california_housing x=HouseAge", "Heaped values were left out"),
        ("density", "data=bimodal show=choosing bandwidth=0.4 kernel=biweight", "new draws"),
        ("density-2d", "data=co2_weekly form=product stretch=2", "days in “date”"),
        ("density-2d", "data=airquality show=anomalies where=Month>5", "The lowest 10"),
        ("density-2d", "data=penguins show=classes group=sex", "each class of “sex”"),
        ("density-2d", "data=bfi x=A1 y=A2 show=modes", "rounded values of “A2”"),
        ("neighbors", "data=co2_weekly method=graph step=3", "Only 2,000 of the observations"),
        ("neighbors", "data=airquality method=hashing where=Month>5", "used 3 tables"),
    ],
)
def test_scripts_and_methods_follow_real_tables(key, settings, said):
    lab = opened(key, **dict(setting.split("=") for setting in settings.split()))
    assert_script_repeats(lab)
    assert said in lab.get("methods")
    assert len(used_rows(lab)) == lab.rows().used
    assert all(len(exported_table(lab, table.name)) for table in lab.get("exports"))


def test_each_row_has_the_weighted_density_of_its_own_group():
    lab = opened("density", data="penguins", x="body_mass_g", group="sex", weights="bill_depth_mm")
    lab.bandwidth = 150.0
    for _, rows in used_rows(lab).groupby("sex", observed=True):
        x, weights = rows["body_mass_g"].to_numpy(), rows["bill_depth_mm"].to_numpy()
        peer = gaussian_kde(x, 150 / np.sqrt(np.cov(x, aweights=weights)), weights)
        assert rows["Density within its group"].to_numpy() == pytest.approx(peer(x))


def test_scaled_groups_have_a_total_area_of_one():
    lab = opened("density", data="penguins", x="body_mass_g", group="species", by_size="true")
    curves = exported_table(lab, "density").groupby("species")
    areas = [np.trapezoid(c["Times the group’s share"], c["body_mass_g"]) for _, c in curves]
    assert areas == pytest.approx(np.array([151, 68, 123]) / 342, abs=1e-4)


def test_a_group_that_does_not_vary_has_no_curve(tmp_path):
    x = np.append(np.full(20, 3.0), np.linspace(0, 9, 40))
    pd.DataFrame({"x": x, "kind": np.repeat(["a", "b", "c"], 20)}).to_csv(
        path := tmp_path / "flat.csv", index=False
    )
    lab = opened("density", "", path, x="x", group="kind")
    assert_script_repeats(lab)
    assert "No curve was estimated for “a”" in lab.get("methods")
    assert used_rows(lab)["Density within its group"].isna().tolist() == [True] * 20 + [False] * 40


def test_bins_of_dates_are_dates_and_count_every_row():
    lab = opened("density", data="co2_weekly", x="date", show="histogram", shift=0.4)
    bins, dates = exported_table(lab, "bins"), used_rows(lab)["date"]
    ends = zip(bins["From"], bins["To below"], strict=True)
    assert bins["Rows"].tolist() == [dates.between(*both, "left").sum() for both in ends]
    assert bins["Rows"].sum() == len(dates)


def test_the_joint_density_and_its_regions_match_scipy():
    lab = opened("density-2d", data="faithful", bandwidth="scott")
    rows, names = used_rows(lab), [lab.x, lab.y]
    peer = gaussian_kde(rows[names].T)
    assert exported_table(lab, "bandwidth")[names].to_numpy() == pytest.approx(peer.covariance)
    for table in (rows, exported_table(lab, "surface")[::37]):
        assert table["Density"].to_numpy() == pytest.approx(peer(table[names].T), abs=1e-9)
    outlines = exported_table(lab, "contours")
    for share, level, _ in exported_table(lab, "levels").to_numpy():
        assert peer(outlines[outlines["Share"] == share][names].T) == pytest.approx(level, rel=0.02)
        assert ((rows["Innermost region"] <= share) == (rows["Density"] >= level)).all()


@pytest.mark.parametrize(
    ("n", "h", "within"), [(150, 0.4, 1e-9), (150, 0.02, 1e-9), (900, 0.4, 0.01)]
)
def test_posteriors_leave_their_own_row_out(tmp_path, n, h, within):
    kinds = np.append(np.resize([0, 1], n - 1), 2)
    points = np.random.default_rng(0).normal(size=(n, 2)) + kinds[:, None]
    frame = pd.DataFrame({"x": points[:, 0], "y": points[:, 1], "kind": kinds})
    frame.to_csv(path := tmp_path / "kinds.csv", index=False)
    settings = {"x": "x", "y": "y", "group": "kind", "bandwidth": h}
    lab = opened("density-2d", "", path, **settings)
    logs = multivariate_normal(cov=lab.get("density").matrix).logpdf(points[:, None] - points)
    np.fill_diagonal(logs, -np.inf)
    wanted, rows = softmax(logs, axis=1) @ np.eye(3)[kinds], used_rows(lab)
    assert np.abs(rows.filter(like="P(").to_numpy() - wanted).max() < within
    confusion = exported_table(lab, "confusion").filter(like="Predicted").to_numpy()
    assert rows["Misclassified"].sum() == n - confusion.trace()


def test_rows_agree_with_the_modes_and_with_the_listed_anomalies():
    lab = opened("density-2d", show="modes")
    sizes = used_rows(lab)["Mode"].value_counts().sort_index()
    assert sizes.tolist() == exported_table(lab, "modes")["Rows"].tolist()
    lab = opened("density-2d", show="anomalies", without="1-20")
    lowest = used_rows(lab).nsmallest(10, "Rank from the lowest")
    assert lowest["Row"].tolist() == lab.results()["anomalies"]["row"].tolist()


def test_the_rows_found_are_scipys_nearest():
    lab = opened("neighbors", data="airquality", without="1-9")
    rows = used_rows(lab)
    values = rows[[lab.x, lab.y]]
    distances, nearest = KDTree((values - values.mean()) / values.std()).query([0.35, 0.3], k=5)
    found = rows.nsmallest(5, "Found as neighbour")
    assert found["Row"].tolist() == rows["Row"].iloc[nearest].tolist()
    assert found["Distance to the query"].to_numpy() == pytest.approx(distances)
    assert rows["Examined at step"].count() == exported_table(lab, "steps")["Work so far"].iloc[-1]


def test_each_indexed_row_lies_in_its_cell_and_its_ball():
    lab = opened("neighbors", data="co2_weekly", show="build")
    rows = used_rows(lab).dropna(subset="Cell")
    assert len(rows) == 2000 and rows["Indexed"].all()
    points = rows.filter(like=", standardised").to_numpy()
    cells = exported_table(lab, "cells").set_index("Cell").loc[rows["Cell"]]
    assert (cells.filter(like=", from").to_numpy() <= points).all()
    assert (cells.filter(like=", to").to_numpy() >= points).all()
    balls = exported_table(lab, "balls").set_index("Ball").loc[rows["Ball"]]
    away = np.linalg.norm(points - balls.filter(like=", centre").to_numpy(), axis=1)
    assert (away <= balls["Radius"].to_numpy() + 1e-12).all()


def test_asking_for_dimensions_leaves_the_plane_and_no_other_view():
    assert opened("neighbors", dimensions=3).show == "dimension"
    lab = opened("neighbors", show="curse")
    lab.dimensions = 3
    assert lab.show == "curse"


def test_the_setting_tables_reaches_the_search_although_a_stage_has_its_name():
    lab = opened("neighbors", method="hashing", tables=5)
    assert [step["action"] for step in lab.results()["steps"]] == ["bucket"] * 5
    assert "tables" in lab.offered() and assert_script_repeats(lab)["tables"] == 5
