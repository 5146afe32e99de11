"""A lab as a user of param, Panel and HoloViews meets it."""

import gc
import logging
import weakref
from html import escape

import holoviews as hv
import numpy as np
import pandas as pd
import panel as pn
import param
import pytest
from bokeh.models import Axis, BoxSelectTool, GlyphRenderer, HoverTool, PlainText, Plot, Text
from bokeh.util.serialization import convert_datetime_type
from holoviews.streams import BoundsXY, Tap
from numpy.testing import assert_allclose

from helpers.labs import by_hand, opened
from smoothlab import engine
from smoothlab.dashboard import open_lab
from smoothlab.dashboard.core.settings import Choice
from smoothlab.dashboard.embed.slider import SettingSlider
from smoothlab.dashboard.labs import LABS
from smoothlab.engine import Refusal

RANDOM = np.random.default_rng(0)
FRAME = pd.DataFrame({"dose": RANDOM.uniform(0, 10, 80), "age": RANDOM.uniform(200, 900, 80)})
FRAME["effect"] = np.sin(FRAME["dose"]) + RANDOM.normal(0, 0.3, 80)
FRAME["day"] = pd.date_range("2024-01-01", periods=80)
FRAME["constant"] = 1.0


@pytest.fixture(autouse=True)
def no_warnings(caplog):
    """Param, Panel and HoloViews log many mistakes, and do not raise them."""
    logger = param.parameterized.get_logger()
    logger.addHandler(caplog.handler)
    yield
    logger.removeHandler(caplog.handler)
    records = caplog.get_records("call")
    assert [r.getMessage() for r in records if r.levelno >= logging.WARNING] == []


@pytest.fixture
def lab():
    return open_lab("local", FRAME, x="dose", y="effect")


def watched(holder):
    """Return a list that gains the new values of each batch."""
    batches = []
    holder.param.watch(lambda *e: batches.append({x.name: x.new for x in e}), list(holder.param))
    return batches


def widgets_of(holder, **options):
    """Return the widgets of `pn.Param` by label. They are drawn, since only then do menus reset."""
    pane = pn.Param(holder, show_name=False, **options)
    pane.get_root()
    return {widget.label: widget for widget in pane.layout}


def parts_of(slider):
    """Return the handle, the menu of rules if there is one, and the title."""
    [handle] = slider.select(pn.widgets.FloatSlider) + slider.select(pn.widgets.IntSlider)
    [title] = slider.select(pn.pane.HTML)
    return handle, next(iter(slider.select(pn.widgets.Select)), None), title


def figure_of(plot):
    """Return the Bokeh figure, which follows the lab."""
    return pn.panel(plot).get_root().select_one({"type": Plot})


def drawn(figure):
    """Return the glyph, the colour and the data of each visible layer, in no certain order."""
    return sorted(
        repr((type(r.glyph), getattr(r.glyph, "line_color", ""), columns))
        for r in figure.renderers
        if r.visible
        for columns in [{k: np.asarray(v).tolist() for k, v in sorted(r.data_source.data.items())}]
    )


def words_on(figure):
    texts = [r for r in figure.renderers if r.visible and isinstance(r.glyph, Text)]
    return " ".join(text for r in texts for text in r.data_source.data["text"]).replace("\n", " ")


def stream(plot, kind):
    [found] = [each for each in plot.streams if isinstance(each, kind)]
    return found


# Param.


def test_a_lab_gives_the_engines_numbers(lab):
    lab.param.update(span=0.5, degree=2)
    expected = engine.Loess(span=0.5, degree=2).fit(FRAME["dose"], FRAME["effect"])
    assert isinstance(lab, LABS["local"]) and isinstance(lab, param.Parameterized)
    assert lab.results()["df"] == pytest.approx(expected.df)


def test_the_forms_of_data(tmp_path):
    FRAME.to_csv(path := tmp_path / "doses.csv", index=False)
    for data in (path, str(path), dict(FRAME)):
        assert open_lab(LABS["local"], data, x="dose", y="effect", span=0.5).rows().used == 80
    assert open_lab("local", data="faithful").rows().used == 272
    assert open_lab("local", n=50).source.n == 50
    with pytest.raises(Refusal, match="no setting “spam”"):
        open_lab("local", spam=1)


@pytest.mark.parametrize(
    "change",
    [
        lambda lab: setattr(lab, "bandwidth", 0.7),
        lambda lab: lab.param.update(bandwidth=0.7),
        lambda lab: lab.update(bandwidth=0.7),
        lambda lab: lab.apply({"bandwidth": ["0.7"]}),
    ],
)
def test_implied_changes_come_in_the_same_batch(lab, change):
    batches = watched(lab)
    change(lab)
    assert batches == [{"bandwidth": 0.7, "method": "kernel"}]


def test_a_change_of_data_is_whole_before_any_watcher_runs():
    lab, seen = open_lab("local"), []
    of_the_lab, of_the_source = watched(lab), watched(lab.source)
    lab.source.param.watch(lambda _: seen.append((lab.x, lab.rows().used)), "data")
    lab.source.param.update(data="mcycle", where=["times>10"])
    assert len(of_the_lab) == len(of_the_source) == 1
    assert seen == [(of_the_lab[0]["x"], lab.table.rows)]


@pytest.mark.parametrize(
    "values", [{"degree": 99}, {"x": "nothing"}, {"spam": 1}, {"df": 5}, {"n": 50}]
)
def test_a_bad_value_undoes_its_whole_batch(lab, values):
    before, batches = lab.param.values(), watched(lab)
    with pytest.raises(Refusal):
        lab.param.update(span=0.3, **values)
    assert lab.param.values() == before and lab.value("span") == "auto" and batches == []
    lab.df = 5
    assert batches == [{"df": 5}]


def test_an_update_as_a_context_restores_implied_changes_too(lab):
    before = lab.param.values()
    with lab.param.update(bandwidth=0.7):
        assert lab.method == "kernel"
    assert lab.param.values() == before


def test_a_trigger_implies_nothing_but_takes_a_list_changed_in_place(lab):
    batches = watched(lab)
    lab.param.trigger("bandwidth")
    assert batches == [{"bandwidth": "auto"}] and lab.method == "loess"
    cca = open_lab("cca")
    cca.left.pop()
    cca.param.trigger("left")
    assert cca.used()["left"] == ("a1", "a2")


def test_depends_bind_and_rx():
    class Reader(param.Parameterized):
        lab = param.Parameter()
        sizes = param.List()

        @param.depends("lab.source.n", watch=True)
        def note(self):
            self.sizes.append(self.lab.rows().used)

    lab, methods = open_lab("local"), []
    reader, loud = Reader(lab=lab), lab.param.method.rx().upper()
    pn.bind(methods.append, lab.param.method, watch=True)
    df = pn.panel(pn.bind(lambda results: f"{results['df']:.3f}", lab.results))
    df.get_root()
    lab.k = 9
    lab.source.n = 60
    assert (reader.sizes, methods, loud.rx.value) == ([60], ["knn"], "KNN")
    assert df.select(pn.pane.Markdown)[0].object == f"{lab.results()['df']:.3f}"


def test_a_watcher_may_assign(lab):
    lab.param.watch(lambda _: setattr(lab, "span", 0.4), "x")
    widgets, figure = widgets_of(lab), figure_of(lab.plot("fit"))
    widgets["x"].value = "age"
    assert (lab.x, lab.span, widgets["Span"].value) == ("age", 0.4, 0.4)
    assert drawn(figure) == drawn(figure_of(lab.plot("fit")))


def test_a_lab_describes_itself(lab):
    assert repr(lab).startswith("LocalLab(data='upload'") and "span='auto'" in repr(lab)
    assert "The fraction of the observations" in lab.param._repr_html_()
    with pytest.raises(AttributeError, match=r"lab\.source\.n"):
        lab.n = 5


# Widgets.


@pytest.mark.parametrize("key", LABS)
def test_every_setting_has_a_proper_widget(key):
    lab = open_lab(key)
    before = lab.saved()
    widgets = [*widgets_of(lab).values(), *widgets_of(lab.source).values()]
    assert lab.saved() == before
    assert not [w for w in widgets if isinstance(w, pn.widgets.LiteralInput | pn.widgets.TextInput)]
    for name, setting in lab.parameters().items():
        assert setting.doc and (lab.param[name].precedence >= 0) == (setting.section != "plot"), (
            name
        )


def test_within_subject_factors_are_typed_one_on_each_line():
    lab = open_lab("manova", data="obrien_kaiser")
    widget = pn.Param(lab, parameters=["within"], show_name=False).layout[0]
    widget._process_events({"value": "stage\nhour:5"})
    assert list(lab.results()["within"]) == ["stage", "hour"]


def test_the_names_of_factors_are_typed_one_on_each_line():
    lab = open_lab("factor")
    widget = pn.Param(lab, parameters=["names"], show_name=False).layout[0]
    drawn = widget.get_root()
    widget._process_events({"value": "First|v1|v2|v3\nSecond|v4|v5|v6"})
    assert sorted(lab.results()["factor_names"]) == ["First", "Second"]
    lab.names = ["One|v1|v2|v3", "|-v4|-v5|-v6"]
    assert drawn.value == "One|v1|v2|v3\n|-v4|-v5|-v6"


def test_values_of_x_are_typed_as_on_the_page():
    lab = open_lab("trend", show="predictions")
    widget = pn.Param(lab, parameters=["at"], show_name=False).layout[0]
    drawn = widget.get_root()
    widget.value = "10 15"
    assert lab.at == (10, 15)
    lab.at = [3, 4.5]
    assert drawn.value == "3, 4.5"


@pytest.mark.parametrize("key", LABS)
def test_widgets_do_what_the_pages_controls_do(key):
    """Each main menu goes through its options, and each main slider to its middle."""
    lab, on_the_page = open_lab(key), opened(key)
    pane = pn.Param(lab, show_name=False)
    pane.get_root()
    names = sorted(
        (name for name in lab.parameters() if lab.param[name].precedence >= 0),
        key=lambda name: lab.param[name].precedence,
    )
    widgets = dict(zip(names, pane.layout, strict=True))
    for name, widget in widgets.items():
        setting = lab.settings()[name]
        if setting.section != "main" or name not in lab.offered():
            continue
        if isinstance(setting, Choice):
            widget.value = widget.values[-1]
        elif isinstance(widget, SettingSlider | pn.widgets.FloatSlider | pn.widgets.IntSlider):
            handle = parts_of(widget)[0] if isinstance(widget, SettingSlider) else widget
            if handle.disabled:
                continue
            handle.value = type(handle.step)((handle.start + handle.end) / 2)
        else:
            continue
        if lab.saved() != on_the_page.saved():
            assert by_hand(on_the_page, name, setting.to_texts(widget.value)[0]) == []
        assert lab.fields() == on_the_page.fields(), name
        assert {n: w.value for n, w in widgets.items()} == {n: getattr(lab, n) for n in widgets}


def test_a_slider_stands_where_the_rule_puts_it_and_moves_on_a_log_scale(lab):
    slider = widgets_of(lab, parameters=["span", "degree"])["Span"]
    (handle, menu, title), batches = parts_of(slider), watched(lab)
    chosen = lab.sliders()["span"].value
    assert (slider.value, menu.value) == ("auto", "auto") and f"{chosen:.3f}" in title.object
    assert 10**handle.value == pytest.approx(chosen)

    handle.value = np.log10(0.5)
    assert batches == [{"span": 0.5}] and menu.value == "Manual"
    menu.value = "gcv"
    assert lab.span == "gcv" and 10**handle.value == pytest.approx(lab.sliders()["span"].value)
    menu.value = "Manual"
    assert lab.span == pytest.approx(10**handle.value, rel=0.01)
    lab.span = 0.25
    assert slider.value == 0.25 and 10**handle.value == pytest.approx(0.25) and len(batches) == 4


def test_a_rule_takes_over_from_the_degrees_of_freedom(lab):
    menu = parts_of(widgets_of(lab)["Span"])[1]
    lab.df = 6
    assert (lab.span, menu.value) == ("auto", "Manual")
    menu.value = "auto"
    assert lab.df is None


def test_a_throttled_slider_waits_to_be_let_go(lab):
    slider = widgets_of(lab, widgets={"span": {"throttled": True}})["Span"]
    handle = parts_of(slider)[0]
    handle.value = np.log10(0.5)
    assert lab.span == "auto"
    with param.edit_constant(handle):
        handle.value_throttled = handle.value
    assert lab.span == 0.5


def test_a_widget_keeps_the_smoothing_steady_and_an_assignment_is_exact(lab):
    lab.bandwidth = 0.5
    lab.kernel = "epanechnikov"
    assert lab.bandwidth == 0.5
    pn.widgets.Select.from_param(lab.param.kernel).value = "gaussian"
    ratio = engine.KERNELS["gaussian"].ratio_to(engine.KERNELS["epanechnikov"])
    assert lab.bandwidth == pytest.approx(0.5 * ratio, rel=1e-3)


def test_menus_and_ranges_follow_the_data():
    lab, other = open_lab("local", "faithful"), open_lab("local", "faithful")
    widgets, probe = widgets_of(lab), pn.widgets.FloatSlider.from_param(lab.param.probe)
    batches, expected = watched(lab), opened("local", data="airquality")
    widgets_of(lab.source)["Data"].value = "airquality"
    assert lab.fields() == expected.fields() and len(batches) == 1
    for name in "xy":
        assert widgets[name].value == expected.value(name)
        assert widgets[name].values == expected.menu(name)
    reach = expected.sliders()["probe"]
    assert (probe.start, probe.end, probe.value) == (reach.low, reach.high, lab.probe)
    assert other.param.x.objects == ["eruptions", "waiting"]


def test_lists_of_columns_follow_the_data():
    lab = open_lab("cca")
    widgets = widgets_of(lab)
    lab.source.data = "lifecyclesavings"
    assert lab.fields() == opened("cca", data="lifecyclesavings").fields()
    widgets["Left set"].value = [*lab.left, moved := lab.right[0]]
    assert moved in lab.left and moved not in widgets["Right set"].value


def test_a_checkbox_outlives_the_view_that_chose_its_value():
    lab = open_lab("pca", labels=True)
    box = pn.widgets.Checkbox.from_param(lab.param.labels)
    lab.source.data = "penguins"
    assert box.value is False and lab.fields() == opened("pca", data="penguins").fields()


def test_a_slider_shows_dates(lab):
    lab.update(x="day", probe=pd.Timestamp("2024-02-10"))
    assert "2024-02-10" in parts_of(widgets_of(lab)["Probe"])[2].object


def test_a_refused_widget_goes_back(lab):
    box = pn.widgets.TextInput.from_param(lab.param.x)
    with pytest.raises(Refusal):
        box.value = "nothing"
    assert box.value == lab.x == "dose"


# Plots.


def test_a_plot_follows_the_settings_and_composes(lab):
    plot = lab.plot("fit")
    assert isinstance(plot, hv.DynamicMap)
    own = hv.Scatter([(5, 0)], label="Mine").opts(size=31)
    figure = figure_of((plot * own).opts(title="My title", height=300))
    lab.update(x="age", span=0.5, degree=2)

    legend = {item.label.value: item.renderers for item in figure.legend[0].items}
    curve = legend["Fit"][0].data_source.data
    expected = engine.Loess(span=0.5, degree=2).fit(FRAME["age"], FRAME["effect"])
    assert_allclose(curve["y"], expected.predict(curve["x"]), atol=1e-8)
    assert legend["Mine"][0].glyph.size == 31 and figure.title.text == "My title"
    assert figure.xaxis[0].axis_label == "age" and 150 < figure.x_range.start < 220
    assert figure.select_one(BoxSelectTool)


def test_plots_side_by_side_keep_their_own_axes(lab):
    fit, kernel = lab.plot("fit"), lab.plot("kernel")
    for both in (pn.panel(fit + kernel), pn.Row(fit * hv.HLine(0), kernel * hv.HLine(0))):
        figures = both.get_root().select({"type": Plot})
        assert len({figure.y_range.end for figure in figures}) == 2


def test_a_plot_follows_the_source_and_layers_that_come_and_go():
    lab = open_lab("local")
    figure = figure_of(lab.plot("fit"))
    for values in ({"n": 50}, {"bands": False, "k": 5}, {"data": "mcycle"}, {"bands": True}):
        lab.update(**values)
        fresh = figure_of(lab.plot("fit"))
        assert drawn(figure) == drawn(fresh), values
    assert (figure.x_range.start, figure.x_range.end) == (fresh.x_range.start, fresh.x_range.end)


def test_a_slider_step_keeps_the_zoom(lab):
    figure = figure_of(lab.plot("fit"))
    figure.x_range.update(start=2, end=3)
    lab.span = 0.3
    assert (figure.x_range.start, figure.x_range.end) == (2, 3)


def test_a_plot_has_tooltips_pinned_labels_and_log_axes():
    frame = FRAME.assign(name=[f"<b>{k}</b>" for k in range(80)])
    lab = open_lab("local", frame, x="dose", y="effect", log_axes="fit.x", without="1")
    figure = figure_of(lab.plot("fit"))
    lab.source.labelled = "3"
    assert words_on(figure) == "<b>2</b>" and type(figure.x_scale).__name__ == "LogScale"
    [tool] = figure.select(HoverTool)
    data = tool.renderers[0].data_source.data
    assert [name for name, _ in tool.tooltips] == ["Label", "Row", "dose", "effect"]
    assert (data["row"][0], data["label"][0], data["x"][0]) == (2, "<b>1</b>", FRAME["dose"][1])


def test_a_refusal_takes_the_plots_place(lab):
    figure, whole = figure_of(lab.plot("fit")), pn.panel(lab)
    before = drawn(figure)
    lab.x = "constant"
    with pytest.raises(Refusal) as refusal:
        lab.view()
    assert words_on(figure) == str(refusal.value) and not figure.legend[0].items
    assert words_on(figure_of(lab.plot("fit"))) == str(refusal.value)
    assert any("“constant”" in pane.object for pane in whole.select(pn.pane.HTML))
    lab.x = "dose"
    assert drawn(figure) == before


def test_a_plot_says_when_it_needs_another_axis(lab):
    figure = figure_of(lab.plot("fit"))
    lab.x = "day"
    assert "Call lab.plot again" in words_on(figure)
    dated = figure_of(lab.plot("fit"))
    start = convert_datetime_type(dated.x_range.start)
    assert abs(start - convert_datetime_type(FRAME["day"][0])) < 5 * 86_400_000
    lab.x = "dose"
    assert "Call lab.plot again" in words_on(dated) and not words_on(figure)


def test_a_plot_of_another_view():
    lab = open_lab("cca")
    with pytest.raises(Refusal, match="no plot “nothing”.*with show='pair'.*with show='chance'"):
        lab.plot("nothing")
    expected = opened("cca", show="chance", n=40)
    name = expected.view().plots[0].name
    figure = figure_of(lab.plot(name))
    lab.source.n = 40
    assert lab.show == "pair"
    assert drawn(figure) == drawn(figure_of(open_lab("cca", show="chance", n=40).plot(name)))


def test_taps_and_boxes_link_the_plots(lab):
    fit, kernel = lab.plot("fit"), lab.plot("kernel", show="weights")
    figure = figure_of(kernel)
    stream(fit, Tap).event(x=2.504, y=0)
    assert lab.probe == 2.5
    assert [2.5] in [list(r.data_source.data.get("x", ())) for r in figure.select(GlyphRenderer)]
    stream(kernel, Tap).event(x=7, y=0)
    stream(fit, Tap).event(x=None, y=None)  # outside the frame
    assert lab.probe == 7

    stream(fit, BoundsXY).event(bounds=(2, -9, 4, 9))
    assert lab.get("picked").sum() == FRAME["dose"].between(2, 4).sum()


def test_a_tap_on_dates(lab):
    lab.x = "day"
    stream(lab.plot("fit"), Tap).event(x=np.datetime64("2024-02-10"), y=0)
    assert lab.probe == (pd.Timestamp("2024-02-10") - pd.Timestamp(0)).days


def test_names_stay_text_under_any_composition():
    lab = open_lab("local", FRAME.rename(columns={"dose": "$$a{b}$$", "age": r"\(c\)"}), y="effect")
    lab.x = "$$a{b}$$"
    alone, composed = figure_of(lab.plot("fit")), figure_of(lab.plot("fit") * hv.HLine(0))
    for name in ("$$a{b}$$", r"\(c\)"):
        lab.x = name
        assert alone.xaxis[0].axis_label.text == name
        label = composed.xaxis[0].axis_label
        assert label != name and label.replace("\u2060", "") == name


# The whole view.


def test_the_whole_view_keeps_its_figures_until_they_cannot_serve(lab):
    whole = pn.panel(lab)
    root = whole.get_root()
    figures, sliders = set(root.select({"type": Plot})), whole.select(SettingSlider)
    lab.span = 0.3
    assert set(root.select({"type": Plot})) == figures and whole.select(SettingSlider) == sliders
    assert any(escape(lab.view().reading) in p.object for p in whole.select(pn.pane.HTML))
    lab.update(x="day", show="slope")
    assert not figures & set(root.select({"type": Plot}))
    labels = [axis.axis_label for axis in root.select({"type": Axis}) if axis.axis_label]
    assert all(isinstance(label, PlainText) for label in labels)
    assert "day" in [label.text for label in labels]


def test_a_lab_that_is_dropped_is_freed():
    lab = open_lab("local", FRAME)
    pn.Param(lab), pn.panel(lab), lab.plot("fit")[()]
    kept = weakref.ref(lab)
    del lab
    gc.collect()
    assert kept() is None
