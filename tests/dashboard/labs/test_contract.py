"""What every lab must do. A new lab joins by naming its main slider in MAIN."""

import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.labs import by_hand, moves, open_views, opened, rendered
from smoothlab import engine
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.core import evaluator
from smoothlab.dashboard.core.captions import heading
from smoothlab.dashboard.core.column_settings import ColumnName
from smoothlab.dashboard.core.link import Link, to_query
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.core.settings import Ranged, serialize
from smoothlab.dashboard.core.source_stages import MissingFile
from smoothlab.dashboard.labs import LABS
from smoothlab.dashboard.page.controls import describe
from smoothlab.dashboard.plots.live import structure
from smoothlab.datasets import BUNDLED, SIMULATIONS, Source

# The main slider, a value for it, and the costly stages that moving it must not compute again.
MAIN = {
    "density": ("bandwidth", "0.3", ["sample", "choices", "sweep", "default_bins"]),
    #
    "density-2d": ("bandwidth", "0.3", ["stretched", "choices", "points"]),
    #
    "trend": ("df", "3", ["model", "display", "periods"]),
    #
    "local": ("span", "0.4", ["model", "by_auto", "df_range", "backdrop"]),
    #
    "splines": ("knots", "3", ["model", "by_auto", "df_range", "backdrop"]),
    #
    "smoothing-spline": ("lam", "2", ["model", "by_auto", "df_range", "backdrop"]),
    #
    "compare": ("df", "6", ["model", "by_auto", "matcher", "backdrop"]),
    #
    "additive": ("df", "4", ["inputs", "model", "predictors", "plotted_rows"]),
    #
    "pca": ("components", "1", ["pca", "scatter", "points"]),
    #
    "factor": ("angle", "20", ["moments", "parallel", "model", "rotated"]),
    #
    "cca": ("pair", "1", ["cca", "colours"]),
    #
    "manova": ("separation", "1", []),
    #
    "neighbors": ("k", "3", ["plane", "kd_tree", "boxes"]),
    #
    "overview": ("gain", "0.08", ["ranking", "fits", "points", "diagonal"]),
}

pytestmark = pytest.mark.parametrize("key", LABS)


def test_it_is_registered_here(key):
    assert key in MAIN and LABS[key].title and LABS[key].lead.endswith(".")
    assert all(setting.doc and setting.label for setting in LABS[key].settings().values())


def test_it_opens_on_every_table_that_has_columns_enough(key):
    for data in (*SIMULATIONS, *BUNDLED):
        lab = opened(key, data=data)
        if key == "manova" and not lab.table.groupings:
            with pytest.raises(engine.Refusal, match="needs a grouping column"):
                lab.view()
        elif len(lab.table.first_columns()) < {"density": 1, "overview": 1, "factor": 3}.get(
            key, 2
        ):
            with pytest.raises(engine.Refusal, match="needs (at least )?(two|three) columns"):
                lab.view()
        else:
            rendered(lab)
            assert lab.rows().used + lab.rows().dropped == lab.table.rows


@pytest.mark.parametrize("data", [None, "holzinger_swineford"])
def test_every_choice_and_both_ends_of_every_slider_render(key, data, caplog):
    table, tried = {"data": data} if data else {}, set()
    refused = {("factor", "noise", "0"): "exact linear combinations"}
    refused |= {
        ("manova", "noise", "0"): "never varies",
        ("factor", "matrix", "polychoric"): "ratings",
    }
    refused |= {("additive", "kind", how): "can have 50" for how in ("categorical", "ordered")}
    unsuited = ["binomial", "poisson", "negative-binomial", *([] if data else ["gamma"])]
    if key == "trend" and not data:  # its example holds positive whole numbers, at 12 times
        unsuited = ["binomial"]
        refused |= {(key, "noise_model", k): "15 distinct" for k in ("serial", "serial-varying")}
    refused |= {(key, "family", family): "family needs" for family in unsuited}
    for view in open_views(opened(key, **table)):
        lab = opened(key, **table, show=view)
        start = lab.saved()
        # The first view with a control gets all its moves; the others, the main slider's ends.
        for name, text in list(moves(lab)):
            if (name, text) in tried and (
                name != MAIN[key][0] or text in lab.settings()[name].rules
            ):
                continue
            tried.add((name, text))
            assert by_hand(lab, name, text) == []
            if (cause := refused.get((key, name, text))) and not (data and name == "kind"):
                with pytest.raises(engine.Refusal, match=cause):
                    rendered(lab)
            else:
                rendered(lab)
            lab.restore(start)
    assert caplog.records == []


def test_the_bounds_of_every_setting_give_a_view_or_a_refusal(key):
    for name, setting in LABS[key].settings().items():
        for bound in (setting.low, setting.high) if isinstance(setting, Ranged) else ():
            lab = opened(key, **{name: serialize(bound)})
            with suppress(engine.Refusal):
                rendered(lab)
            beyond = serialize(
                float(bound * 2 + np.sign(bound)) if bound == setting.high else -1e300
            )
            assert name in lab.apply({name: [beyond]})[0]


@given(rows=st.integers(1, 14), seed=st.integers(0, 10**6))
def test_small_and_awkward_files_give_a_view_or_a_refusal(key, rows, seed):
    random = np.random.default_rng(seed)
    kinds = [
        random.normal(size=rows),
        random.integers(0, 3, rows),
        np.where(random.random(rows) < 0.4, np.nan, random.normal(size=rows)),
        random.standard_cauchy(rows) ** 5,
        1.76e18 + 1e9 * random.integers(0, 50, rows),
        1e-9 * random.normal(size=rows),
        np.datetime64("2024-01-01") + random.integers(0, 9, rows),
    ]
    frame = pd.DataFrame(
        {f"c{j}": kinds[j] for j in random.permutation(7)[: random.integers(2, 8)]}
    )
    lab = opened(key, "totals=keep&header=1", Source("f.csv", frame.to_csv(index=False).encode()))
    every = open_views(lab)
    lab.apply({"show": [every[seed % len(every)]]})
    for name, text in [("data", "upload"), *moves(lab)]:
        assert by_hand(lab, name, text) == []
        try:
            rendered(lab)
            json.dumps(report(lab), allow_nan=False)
        except engine.Refusal as refusal:
            assert str(refusal).endswith(".")


def rendered_or_refused(lab):
    try:
        return rendered(lab)
    except engine.Refusal as refusal:
        return str(refusal)


@settings(max_examples=10)
@given(data=st.data())
def test_after_any_changes_the_link_gives_the_same_page(key, data):
    lab = opened(key)
    for _ in range(4):
        pickers = [n for n, setting in lab.settings().items() if isinstance(setting, ColumnName)]
        name, text = data.draw(
            st.sampled_from(
                [("n", "50"), *moves(lab), *((n, c) for n in pickers for c in lab.table.columns)]
            )
            | st.sampled_from([*(("show", view) for view in open_views(lab)), ("seed", "3")])
            | st.sampled_from([("data", "airquality"), ("data", "twofactor"), ("seed", "7")])
        )
        lab.apply({name: [text]})
        link, fresh = Link.of(to_query(lab)), LABS[key]()
        assert link.lab == key and fresh.apply(link.fields) == []
        assert to_query(fresh) == to_query(lab)
        assert rendered_or_refused(lab) == rendered_or_refused(fresh)


def test_run_prints_the_numbers_of_the_same_link(key, capsys):
    name, text, _ = MAIN[key]
    lab = opened(key, **{name: text})
    for words in ([key, f"{name}={text}"], [f"http://localhost:5006/{to_query(lab)}"]):
        assert main(["run", *words]) == 0
        assert json.loads(capsys.readouterr().out) == report(lab)


def test_one_change_computes_only_what_depends_on_it_and_keeps_the_figures(key, monkeypatch):
    name, text, untouched = MAIN[key]
    lab, computed = opened(key, **{name: float(text) * 2}), []
    before, layers = rendered(lab), [structure(plot) for plot in lab.view().plots]
    values = [lab.get(stage) for stage in untouched]
    monkeypatch.setattr(evaluator, "checkpoint", lambda: computed.append(None))
    lab.apply({name: [text]})
    assert rendered(lab) != before and computed
    assert [s for s, old in zip(untouched, values, strict=True) if lab.get(s) is not old] == []
    assert [structure(plot) for plot in lab.view().plots] == layers
    computed.clear()
    rendered(lab)
    assert computed == []


def test_without_its_file_every_view_has_its_tabs_and_controls_and_asks_for_the_file(key):
    for view in LABS[key].views:
        lab = opened(key, data="upload", file="mine.csv", show=view)
        assert heading(lab)["shown"] == view
        describe(lab, lab.sliders())
        if lab.reads_table:
            with pytest.raises(MissingFile):
                lab.view()
        else:
            assert key == "neighbors"


def test_two_visitors_stay_independent(key):
    name, text, _ = MAIN[key]
    watcher = opened(key)
    before = rendered(watcher)
    secret = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 6))).add_prefix("secret")
    secret["secret group"] = np.resize(["a", "b"], 40)
    other = opened(key, "", Source("secret.csv", secret))
    other.apply({name: [text]})
    assert "secret" in rendered(other)[0]
    assert rendered(watcher) == rendered(opened(key)) == before
    assert "secret" not in before[0]
