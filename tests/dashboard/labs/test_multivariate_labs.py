"""What the labs of many columns do beyond the contract of all labs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from helpers.labs import opened
from smoothlab.dashboard.core.captions import view_parts
from smoothlab.dashboard.page.controls import describe
from smoothlab.dashboard.plots.arranging import LETTER_WIDTH, LINE_HEIGHT
from smoothlab.dashboard.plots.marks import Labels, Segments
from smoothlab.dashboard.shared.multivariate.tips import tip_labels
from smoothlab.datasets import load
from smoothlab.engine import Refusal


def marks(lab, plot, kind):
    [found] = (each for each in lab.view().plots if each.name == plot)
    return [mark for mark in found.marks if isinstance(mark, kind)]


def pupils():
    return load("holzinger_swineford").frame()[["school", *(f"x{k}" for k in range(1, 10))]]


@pytest.mark.parametrize(
    ("key", "setting"),
    [("pca", "columns"), ("factor", "columns"), ("cca", "right"), ("manova", "columns")],
)
def test_a_mostly_blank_column_is_named_until_the_user_chooses(key, setting):
    frame = pupils()
    frame.loc[frame.index % 3 > 0, "x9"] = np.nan
    lab = opened(key, "", frame)
    assert [n.columns for n in lab.notices() if n.code == "mostly_blank"] == [("x9",)]
    assert lab.apply({setting: [*getattr(lab, setting), "x9"]}) == []
    assert "mostly_blank" not in [notice.code for notice in lab.notices()]


def test_the_circle_names_only_the_columns_that_load_in_its_plane():
    lab = opened("factor", "data=california_housing&factors=3")
    [tips] = marks(lab, "loadings", Labels)
    assert set(tips.text) == {"AveRooms", "AveBedrms", "Latitude", "Longitude"}


def test_long_names_go_by_numbers_that_the_table_repeats():
    frame = pupils().rename(columns=lambda name: f"{name}: the score on this test")
    lab = opened("factor", "factors=3", frame)
    [tips], rows = marks(lab, "loadings", Labels), lab.view().tables[0].rows
    assert {"4", "5", "6"} <= set(tips.text)
    assert all(row[0].text.startswith(f"{row[0].hint[1]}. x") for row in rows)


def test_an_alpha_that_the_units_lower_is_explained():
    frame = pupils()[["x4", "x5", "x6"]]
    alike, unlike = (opened("factor", "show=scales", frame * [k, 1, 1]) for k in (1, 100))
    assert "Unequal item variances" in unlike.view().reading
    assert "Unequal item variances" not in alike.view().reading


def test_the_intervals_of_means_are_those_of_a_one_way_anova():
    lab = opened("manova", "data=penguins&groups=species&show=means&test=classical")
    rows = load("penguins").frame().dropna(subset=list(lab.columns))
    mass = rows.groupby("species", observed=True)["body_mass_g"]
    df = len(rows) - 3
    sd = np.sqrt(((mass.count() - 1) * mass.var()).sum() / df)
    expected = stats.t.interval(0.95, df, mass.mean(), sd / np.sqrt(mass.count()))
    drawn = [(bar.x0[-1], bar.x1[-1]) for bar in marks(lab, "profiles", Segments)]
    assert_allclose(rows["body_mass_g"].mean() + sd * np.transpose(drawn), expected)


def test_linked_pairs_offer_a_pair_only_if_some_are_out_of_sight():
    assert "pair" not in opened("cca", "show=linked").used()
    assert "pair" in opened("cca", "data=bfi&show=linked").used()


def test_names_of_upright_spokes_keep_off_each_other_and_off_every_tip():
    tips = np.array([[0.02, 0.7], [0.05, 0.55], [0.2, 0.6], [0.04, 0.4], [-0.05, 0.68]])
    labels = tip_labels(tips, ["x1", "x2", "x3", "x4", "x5"])
    places, box = np.column_stack([labels.x, labels.y]), np.array([2 * LETTER_WIDTH, LINE_HEIGHT])
    assert (np.abs(places[:, None] - places) < box).all(axis=2).sum() == len(tips)
    assert not (np.abs(places[:, None] - tips) < box / 2).all(axis=2).any()
    own = tips[[int(text[1]) - 1 for text in labels.text]]
    assert np.hypot(*(places - own).T).max() < 0.25


def test_every_plot_by_column_tells_long_names_apart():
    plots = opened("pca", "data=penguins&show=rebuild").view().plots
    assert [len({name for _, name in plot.y.ticks}) for plot in plots[:3]] == [4, 4, 4]


def test_bars_and_cells_are_described_by_their_names_and_values():
    lab = opened("pca", "data=usarrests&components=2")
    _, loadings, kept, _ = view_parts(lab.view())["descriptions"]
    assert "the strongest in row Assault and column 1" in loadings
    assert f"4 bars: {lab.get('kept').column_shares[0]:.3f} at Murder, " in kept


def test_a_place_between_named_ticks_is_described_by_its_number():
    description = view_parts(opened("pca", "show=idea").view())["descriptions"][1]
    assert "“PC1” is drawn as a vertical line at 45.0." in description


def test_a_component_is_never_plotted_against_itself():
    lab = opened("pca", "show=loadings&across=3&up=4")
    lab.apply({"columns": ["v1", "v2", "v3"]})
    assert (lab.across, lab.up) == (2, 3)
    lab.apply({"across": ["3"]})
    assert (lab.across, lab.up) == (3, 2)
    with pytest.raises(Refusal, match="two different components"):
        opened("pca", "show=loadings&across=2&up=2").view()


def test_the_angle_is_offered_before_it_has_an_effect():
    lab = opened("factor", "show=turn")
    assert "angle" in lab.offered() and "angle" not in lab.used()
    before = lab.results()["communalities"]
    lab.update(angle=20)
    assert (lab.used()["rotation"], lab.used()["angle"]) == ("manual", 20)
    assert_allclose(lab.results()["communalities"], before)


def test_one_more_factor_fits_only_one_more_model():
    lab = opened("factor", "data=holzinger_swineford&show=fit&factors=2")
    before = lab.get("models")
    lab.update(factors=3)
    assert [k for k, model in lab.get("models").items() if model is not before.get(k)] == [5]
    assert lab.get("model") is before[3]


def test_a_component_that_the_data_lack_is_refused():
    with pytest.raises(Refusal, match="10 components, not 11"):
        opened("pca", "show=loadings&up=11").results()


def test_a_views_own_slider_comes_before_the_labs_switches():
    lab = opened("pca", "show=idea")
    specs, _ = describe(lab, lab.sliders())
    assert [spec["name"] for spec in specs if spec["section"] == "main"] == ["angle", "standardize"]
