"""Steps on the page: sending a lab's results to the table, undoing, and what is computed again."""

import io
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers.labs import assert_script_repeats, in_each_view, opened
from helpers.tab import Tab
from smoothlab import datasets, engine
from smoothlab.dashboard import run_lab
from smoothlab.dashboard.core.lab_columns import has_row_values, link_of
from smoothlab.dashboard.core.report import report
from smoothlab.dashboard.export.methods import paragraph
from smoothlab.dashboard.export.script import as_script
from smoothlab.dashboard.labs import LABS
from smoothlab.datasets.steps.step import Step
from smoothlab.engine import Refusal

PENGUINS = datasets.load("penguins")
SIZES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]


def add(tab, text, name="steps"):
    assert tab.ask("add", name=name, texts=[text]).notes("problem") == []
    return tab


def press(tab, label):
    [request] = [ask for *_, offers in tab.parts["notes"] for own, ask in offers if own == label]
    assert tab.ask(**request).notes("problem") == []
    return tab


def send(tab):
    return press(tab, "Send results to table")


def undo(tab, place):
    _, name, text, _ = tab.ask("page", page="data").parts["states"]["steps"]["steps"][place]
    return tab.ask("remove", name=name, text=text)


def values(tab, name):
    table = tab.lab.table
    return pd.Series(table.column(name).values, table.row_numbers(np.arange(table.rows)))


def first_component(table):
    """By NumPy alone, and without its sign."""
    frame = table.frame()[SIZES].set_axis(table.row_numbers(np.arange(table.rows))).dropna()
    z = (frame - frame.mean()) / frame.std()
    return (z @ np.linalg.eigh(z.corr())[1][:, -1]).abs()


@pytest.fixture
def taken(monkeypatch):
    """The kind of each step that is computed."""
    kinds, apply = [], Step.apply
    monkeypatch.setattr(Step, "apply", lambda step, *a: kinds.append(step.kind) or apply(step, *a))
    return kinds


def test_scores_go_into_manova_and_later_filters_leave_them_alone():
    tab = send(Tab("?lab=pca&data=penguins&where=body_mass_g>3000&without=1"))
    expected = first_component(datasets.prepare(PENGUINS, where=["body_mass_g>3000"], without=[1]))
    assert_allclose(values(tab, "PC1").abs(), expected)
    assert tab.lab.columns == SIZES and "PC1" in tab.notes("done")[0]

    press(tab, "Compare groups in MANOVA")
    assert (tab.lab.key, tab.lab.columns[0], tab.lab.groups) == ("manova", "PC1", ["species"])
    add(add(tab, "sex = male", "where"), "PC1 < 2", "where")
    assert tab.notes("done") == [] and tab.reload().lab.table.rows < 170
    assert_allclose((now := values(tab, "PC1")).abs(), expected[now.index])
    # The lab gets its own scores neither by default nor from the choice made in MANOVA.
    assert tab.ask("lab", key="pca").lab.columns == SIZES
    assert opened("factor", data="penguins", steps=list(tab.lab.source.steps)).columns == SIZES


def test_a_change_ahead_of_the_scores_computes_them_again_and_says_so():
    tab = undo(send(Tab("?lab=pca&data=penguins&where=sex=male")), 0)
    assert_allclose(values(tab, "PC1").dropna().abs(), first_component(PENGUINS))
    assert "computed “PC1”" in tab.notes("done")[0]
    assert "computed “PC1”" in add(tab, "body_mass_g > 6000", "blank").notes("done")[0]


def test_a_chain_gives_the_same_numbers_in_the_lab_the_script_and_python():
    tab = send(add(Tab("?lab=pca&data=penguins&log=body_mass_g"), "kg = `log(body_mass_g)` - 6.9"))
    tab.ask("lab", key="local").set(x="kg", y="PC1", span="0.6", family="gaussian", robust="0")
    press(send(add(tab, "species != Gentoo", "where")), "Density of the residuals")
    lab, frame = tab.lab, tab.lab.table.frame().dropna(subset="PC1")
    assert_allclose(frame.Residual, engine.Loess(span=0.6).fit(frame.kg, frame.PC1).residuals)

    with redirect_stdout(io.StringIO()):
        pd.testing.assert_frame_equal(
            assert_script_repeats(lab)["table"].frame(), lab.table.frame()
        )
    ready = datasets.prepare(PENGUINS, **lab.source.preparation, run_lab=run_lab)
    pd.testing.assert_frame_equal(ready.frame(), lab.table.frame())
    parts = ["logarithms", "“kg” was computed", "“PC1”", "rincipal component", "A filter kept"]
    parts += ["“Residual”", "span", "The main analysis", "The density of “Residual”"]
    text = paragraph(lab)
    for part in parts:
        text = text[text.index(part) :]


@pytest.mark.parametrize("key", LABS)
def test_the_script_repeats_the_columns_of_every_view(key):
    is_smoother = {"x", "y", "family"} <= LABS[key].settings().keys() and key != "additive"
    data, seen = "faithful" if is_smoother else "penguins", []
    for lab in in_each_view(opened(key, data=data)):
        if not has_row_values(lab) or (names := list(lab.get("row_values"))) in (*seen, []):
            continue
        seen.append(names)
        step = Step.from_lab(link_of(lab), {f"new {name}": name for name in names})
        later, scope = opened("density", data=data, steps=step.text), {}
        script = as_script(later)
        assert "dashboard" not in script and "format_" not in script
        exec(script[: script.index("\nx = ")], scope)
        pd.testing.assert_frame_equal(scope["table"].frame(), later.table.frame())
        for name in names:
            sent = later.table.frame()[f"new {name}"][lab.rows().kept]
            if (own := np.asarray(lab.get("row_values")[name])).dtype.kind in "OU":
                assert sent.tolist() == own.tolist()
            else:
                assert_allclose(sent, own.astype(float), atol=1e-9)
    assert seen or key == "overview"


def test_a_second_click_adds_nothing_and_other_settings_add_other_columns():
    tab = send(Tab("?lab=local&data=mcycle&span=0.3"))
    assert len(send(tab.set(probe="30")).lab.source.steps) == 1
    assert "Fitted (2)" in send(tab.set(span="0.8")).lab.table.columns
    assert "Fitted (2)" not in press(tab, "Undo").lab.table.columns
    tab.ask("remove column", name="Leverage")
    assert list(tab.lab.table.derived) == ["Fitted", "Residual"]


def test_no_step_is_repeated_without_need(taken):
    tab = send(add(Tab("?lab=pca&data=sim-twofactor"), "one = 1"))
    assert taken == ["formula", "lab"]
    tab.ask("lab", key="density").set(bandwidth="0.4", x="PC1").ask("lab", key="local")
    add(tab.set(span="0.5").ask("page", page="data"), "PC1 > 0", "where")
    assert paragraph(tab.lab) and as_script(tab.lab) and taken == ["formula", "lab"]
    undo(add(tab, "twice = 2 * PC1"), -1)
    assert taken == ["formula", "lab", "where", "formula", "where"]


@pytest.mark.parametrize(
    ("name", "text", "needed_by"),
    [
        ("steps", "ratio = kg / 2", "“ratio = kg / 2” needs this one"),
        ("steps", 'PC1 = lab("lab=pca&columns=kg&columns=year")', "“Principal components: PC1”"),
        ("where", "kg > 4", "a filter or a logarithm"),
        ("log", "kg", "a filter or a logarithm"),
    ],
)
def test_a_step_that_another_needs_is_not_undone(name, text, needed_by):
    tab = add(add(Tab("?lab=density&data=penguins"), "kg = body_mass_g / 1000"), text, name)
    before = tab.lab.fields()
    assert needed_by in undo(tab, 0).notes("problem")[0] and tab.lab.fields() == before
    assert undo(undo(tab, 1), 0).lab.table is PENGUINS


def test_undoing_a_chosen_column_leaves_no_complaint_in_any_lab():
    tab = add(Tab("?lab=density&data=penguins"), "kg = body_mass_g / 1000").set(x="kg")
    undo(tab.ask("lab", key="local"), 0)
    for key in ("local", "density", "local"):
        assert tab.notes("problem") == [] and tab.ask("lab", key=key).lab.x in PENGUINS.columns


def test_a_link_whose_steps_fail_can_be_undone_step_by_step():
    tab = Tab("?lab=density&data=faithful&steps=a=gone&steps=only:+x&steps=b=a")
    assert "The step “a=gone” does not work" in tab.parts["refusal"]["message"]
    assert undo(undo(undo(tab, 0), 0), 0).lab.table.rows == 272


def test_editing_a_formula_keeps_the_later_steps():
    tab = add(add(Tab("?lab=density&data=faithful&page=data"), "h = waiting / 6"), "d = h / 24")
    old = tab.lab.source.steps[0]
    preview = tab.ask("preview", text="h = waiting / 60", replaces=old).parts["preview"]
    assert preview["cells"][1][0] == "1.31667" and tab.lab.source.steps[0] == old
    tab.ask("replace", replaces=old, text="hours = waiting / 60")
    assert tab.notes("problem")[0].startswith("The step “d = h / 24” would fail.")
    tab.ask("replace", replaces=old, text="h = waiting / 60")
    assert_allclose(values(tab, "d"), values(tab, "waiting") / 1440)


def test_types_and_codes_reach_new_columns_and_correct_them():
    tab = Tab("?lab=density").open("q.csv", b"a,b\n1,2\n99,3\n2,2\n3,5\n")
    add(add(tab, "total = row_sum(a, b)"), "a|total = 99|8", "blank")
    assert_allclose(values(tab, "total"), [3, np.nan, 4, np.nan])
    assert "total" in add(tab, "total", "as_text").lab.table.texts
    assert "total" in add(tab, "total", "as_number").lab.table.columns


def test_reshaping_renumbers_the_rows_and_protects_the_steps_that_name_them():
    tab = Tab("?lab=density&data=faithful&where=waiting>50&selection=3-9")
    add(tab, "long(eruptions, waiting)")
    assert (tab.lab.x, tab.lab.source.selection) == ("value", None)
    rows = 2 * int((datasets.load("faithful").column("waiting").values > 50).sum())
    assert report(add(tab, "2", "without").lab)["rows"]["left_out"] == 1
    assert tab.notes("rows") == [f"{rows - 1} rows used; 1 left out by hand."]
    for place in (0, 1):
        assert "numbers would change" in undo(tab, place).notes("problem")[0]


def test_no_change_ahead_of_a_reshaping_gives_a_later_step_other_rows():
    steps = ("where: Temp > 60", "long(Ozone, Wind)", "only: 1-100", 'odd = rows("1-2")')
    tab = Tab("?lab=density&data=airquality" + "".join(f"&steps={step}" for step in steps))
    for request in (
        {"kind": "replace", "replaces": steps[1], "text": "long(Ozone, Wind, Temp)"},
        {"kind": "add", "name": "blank", "texts": ["Temp=67"]},
    ):
        assert "numbers would change" in tab.ask(**request).notes("problem")[0]
        assert tab.lab.source.preparation == {"steps": steps}
    # A reshaping after that step cannot change its rows, so it can come and go.
    add(tab, wide := "wide(value, names=name, id=[Month, Day])")
    assert tab.ask("remove", name="steps", text=wide).notes("problem") == []
    assert tab.lab.source.steps == steps


def test_every_set_of_rows_is_cleared_when_the_rows_are_numbered_anew():
    def sets():
        return [tab.lab.value(name) for name in names]

    names = dict.fromkeys(("selection", "labelled", "supplementary_rows"), "3-5")
    tab = Tab("?lab=pca&data=airquality&where=Temp>60").set(**names)
    add(tab, "long(Ozone, Wind)")
    assert sets() == [None] * 3
    add(tab.set(**names), "twice = 2 * value")
    assert sets() == [datasets.RowSet([3, 4, 5])] * 3
    assert undo(tab, 0).notes("problem") == [] and sets() == [None] * 3


def test_a_selection_becomes_a_step():
    def use(rows, step, group=""):
        tab.set(selection=rows).ask("use selection", step=step, group=group)
        assert tab.notes("problem") == [] and not tab.lab.source.selection

    tab = Tab("?lab=density&data=sim-mixture&n=20000")
    use("1-10", "group", "odd ones")
    use("5-7", "group", "odd ones")
    use("1-12000", "only")
    use("6001-12000", "without")
    use("5", "without")
    table = tab.reload().lab.table
    assert (table.rows, table.rows_left_out, tab.lab.source.without) == (5999, 6001, (5,))
    assert table.row_numbers(np.flatnonzero(table.groups("odd ones").codes)).tolist() == [6, 7]
    assert tab.set(seed="2").lab.source.preparation == {}  # these are other observations


def test_an_edited_file_gets_the_formulas_but_not_the_row_numbers():
    tab = Tab("?lab=density").open("one.csv", b"a,b\n1,2\n2,3\n4,1\n5,9\n").set(without="1")
    add(tab, "c = a * b").open("one.csv", b"a,b\n1,2\n2,3\n4,1\n5,8\n")
    assert values(press(tab, "Prepare it in the same way"), "c").tolist() == [2, 6, 4, 40]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (['z = lab("lab=pca&columns=z&columns=year", "PC1")'], "no column “z”"),
        (['z = lab("lab=pca&steps=y%3D1", "PC1")'], "cannot set “steps”"),
        (['z = lab("lab=nothing")'], "no lab “nothing”"),
        (['z = lab("v=99&lab=pca")'], "newer release"),
        (['z = lab("lab=pca")'], "does not give “z”. It gives “PC1”"),
        ([f'z{k} = lab("lab=pca", "PC1")' for k in range(9)], "up to 8 analyses"),
    ],
)
def test_a_step_that_runs_a_lab_is_checked(steps, cause):
    with pytest.raises(Refusal, match=cause):
        datasets.prepare(PENGUINS, steps=steps, run_lab=run_lab)


@pytest.mark.parametrize("key", LABS)
def test_new_columns_change_no_choice_of_any_lab(key):
    frame = PENGUINS.frame()[SIZES].assign(site=np.resize([1, 2, 3], PENGUINS.rows))
    steps = [
        'odd = rows("1-200")',
        "band = quantile_bins(body_mass_g, 3)",
        "n = round(9000 + site)",
    ]
    steps += [f"score{k} = {name} / 7" for k, name in enumerate(SIZES, start=1)]
    plain, longer = opened(key, "", frame).used(), opened(key, "", frame, steps=steps).used()
    if key == "overview":  # it ranks all the columns
        del plain["variables"], longer["variables"]
    assert {name: longer[name] for name in plain} == plain
    assert {longer[name] for name in longer.keys() - {"steps", *plain}} <= {"auto", "", ()}
