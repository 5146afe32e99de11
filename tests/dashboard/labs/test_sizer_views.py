"""The SiZer view of both labs, and the count of significant peaks."""

import numpy as np
import pytest

from helpers.labs import assert_script_repeats, exported_table, opened

VIEWS = [
    ("density", "data=faithful", "bandwidth", 0.3),
    ("density", "data=airquality&scale=log&kernel=biweight", "bandwidth", 30),
    ("local", "data=mcycle", "span", 0.35),
    ("local", "data=mcycle&method=kernel", "bandwidth", 3),
    ("local", "data=mcycle&method=knn", "k", 30),
]


@pytest.mark.parametrize(("key", "query", "setting", "value"), VIEWS)
def test_the_map_is_linked_to_the_slider_and_is_not_computed_again(key, query, setting, value):
    lab = opened(key, f"{query}&show=sizer")
    before = lab.get("sizer")
    assert lab.view().plots[1].tapped(2, value) == {setting: value}
    assert lab.apply({setting: [str(value)]}) == []
    curve, drawn = lab.view().plots
    assert lab.get("sizer") is before and drawn.marks[-1].y == value and drawn.x == curve.x

    rising = drawn.marks[0]
    on_the_line = (rising.bottom < value) & (value < rising.top)
    ranges = np.column_stack([rising.left, rising.right])[on_the_line]
    assert len(ranges) and ranges.tolist() == lab.results()["rising"].tolist()
    assert curve.marks[0].left.tolist() == ranges[:, 0].tolist()


@pytest.mark.parametrize(("key", "query"), [("density", "faithful"), ("local", "co2_weekly")])
def test_the_map_is_exported(key, query):
    lab = opened(key, f"data={query}&show=sizer&correction=map")
    assert_script_repeats(lab)
    table = exported_table(lab, "sizer")
    is_rising = table["Slope ÷ standard error"] > table["Threshold"]
    assert is_rising.any() and (is_rising == (table["Verdict"] == "Rising")).all()
    assert f"{table['Threshold'][0]:.2f} standard errors, which is Hannig" in lab.get("methods")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("data=faithful", "2 peaks. Both are statistically significant."),
        ("data=galaxies", "5 peaks. Only 1 is statistically significant."),
        ("data=california_housing&x=HouseAge", "The peak at 52 is a heaped value"),
        ("data=bfi&show=sizer", "not tested, because the values are rounded"),
    ],
)
def test_the_reading_says_which_peaks_are_significant(query, said):
    lab = opened("density", query)
    assert said in lab.view().reading
    assert exported_table(lab, "peaks")["Significant"].sum() == len(
        lab.results()["significant_modes"]
    )


def test_the_count_of_peaks_does_not_test_the_slopes_again_on_a_step():
    lab = opened("density", "data=faithful")
    before = lab.get("sizer")
    lab.apply({"bandwidth": ["0.04"]})
    assert "Only 2 are" in lab.view().reading and lab.get("sizer") is before


def test_subjects_change_the_verdict():
    random, subject = np.random.default_rng(1), np.arange(200) // 10
    y = random.normal(size=20)[subject] + random.normal(0, 0.3, 200)
    table, query = {"x": np.arange(200.0), "y": y, "id": subject}, "x=x&y=y&show=sizer"
    assert "flat curve" in opened("local", f"{query}&subject=id", table).view().reading
    ignored = opened("local", f"{query}&subject=none&noise_model=constant", table)
    assert "rises significantly" in ignored.view().reading
