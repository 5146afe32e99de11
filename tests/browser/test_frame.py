"""The address, uploads, refusals and failures, as a visitor meets them."""

import sys

import numpy as np
from playwright.sync_api import expect

from smoothlab.dashboard.labs import LABS

ODD_NAMES = ["<b>x</b>", "$$x$$", "a{b}", "50% & up", "身長=1"]


def csv(names, rows=40):
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, 1)) + random.normal(size=(rows, len(names)))
    return "\n".join([",".join(names), *(",".join(map(str, row)) for row in values)]).encode()


def test_a_reload_restores_the_whole_state(visitor):
    visitor.open("lab=local&data=mcycle")
    visitor.press("Quadratic")
    list(visitor.drag("span", 0.3, 0.6))
    link, curve = visitor.link, visitor.plotted("fit/Fit")
    visitor.page.reload()
    visitor.wait_for_page()
    assert visitor.link == link
    np.testing.assert_array_equal(visitor.plotted("fit/Fit")["y"], curve["y"])


def test_back_undoes_a_whole_drag_and_then_a_change_of_lab(visitor):
    page = visitor.open("lab=density&data=faithful").page
    entries = page.evaluate("history.length")
    visitor.go_to("splines")
    first = visitor.box("knots").input_value()
    *_, knots = visitor.drag("knots", 0.2, 0.4, 0.6)
    assert page.evaluate("history.length") == entries + 2

    page.go_back()
    expect(visitor.box("knots")).to_have_value(first)
    page.go_back()
    expect(page.locator(".board h1")).to_have_text("Density")
    page.go_forward()
    page.go_forward()
    expect(visitor.box("knots")).to_have_value(f"{knots:.0f}")
    assert visitor.link["data"] == ["faithful"]
    assert page.evaluate("history.length") == entries + 2


def test_a_bad_value_is_named_and_the_good_ones_stay(visitor):
    visitor.open("lab=local&span=nan&data=mcycle&degree=2&x=nothing")
    expect(visitor.notes).to_contain_text(
        "span must be a number from 0.001 to 1, auto, gcv, loo or kfold, not “nan”"
    )
    expect(visitor.notes).to_contain_text("has no column “nothing”")
    assert [visitor.link[name] for name in ("data", "degree", "x")] == [
        ["mcycle"],
        ["2"],
        ["times"],
    ]

    span = visitor.box("span").input_value()
    visitor.type("span", "wide")
    expect(visitor.notes).to_contain_text("not “wide”")
    expect(visitor.box("span")).to_have_value(span)


def test_a_refusal_takes_the_place_of_the_plots_until_it_is_mended(visitor):
    page = visitor.open("lab=local&data=mcycle").page
    visitor.type("span", "0.01")
    expect(visitor.refusal).to_contain_text("puts 1 observation of “times”")
    expect(page.locator(".frame").first).to_be_hidden()
    expect(visitor.reading).to_be_empty()
    list(visitor.drag("span", 0.5))
    expect(visitor.refusal).to_be_hidden()
    expect(page.locator(".frame").first).to_be_visible()


def test_data_that_cannot_serve_a_lab_stay_chosen_with_a_way_out(visitor):
    visitor.open("lab=density&data=galaxies")
    visitor.go_to("splines")
    expect(visitor.refusal).to_contain_text("needs two columns")
    assert visitor.link["data"] == ["galaxies"]
    visitor.press("Back to this lab’s example")
    expect(visitor.reading).to_contain_text("free parameters, and R² = 85")


def test_a_failed_upload_keeps_the_data_and_the_settings(visitor):
    visitor.open("lab=local&data=mcycle&span=0.2")
    link = visitor.link
    for content, cause in [
        (b"a;b\nx;y\n", "no column of numbers"),
        (b"", "is empty"),
        (b"PK\x03\x04", "damaged"),
    ]:
        visitor.upload("bad.csv", content)
        expect(visitor.notes).to_contain_text(cause)
    assert visitor.link == link
    expect(visitor.refusal).to_be_hidden()


def test_a_file_larger_than_a_websocket_message_arrives_whole(visitor):
    content = b"value,note\n" + b"".join(
        b"%d.5,%s\n" % (i % 97, b"n" * 200) for i in range(110_000)
    )
    assert len(content) > 20 * 2**20
    visitor.open().upload("large.csv", content)
    expect(visitor.notes).to_contain_text("110,000 rows used")


def test_a_link_on_an_upload_asks_for_the_file_and_restores_the_view(new_visitor):
    owner, other = new_visitor().open("lab=splines"), new_visitor()
    owner.upload("mine.csv", csv(["a", "b", "c"]))
    owner.choose("x", "b")
    owner.type("knots", "3")

    other.open(owner.page.url.partition("?")[2])
    expect(other.refusal).to_contain_text("“mine.csv”, which is not open in this browser tab")
    other.upload("mine.csv", csv(["a", "b", "c"]))
    assert other.link == owner.link
    np.testing.assert_array_equal(other.plotted("fit/Fit")["y"], owner.plotted("fit/Fit")["y"])


def test_back_to_an_earlier_file_shows_it(visitor):
    visitor.open().upload("january.csv", csv(["a"]))
    visitor.type("bandwidth", "0.3")
    visitor.upload("february.csv", csv(["a"], rows=50))
    visitor.page.go_back()
    expect(visitor.notes).to_contain_text("40 rows used")
    expect(visitor.box("bandwidth")).to_have_value("0.3")
    visitor.page.go_forward()
    expect(visitor.notes).to_contain_text("50 rows used")


def test_every_notice_is_in_sight(visitor):
    visitor.open("lab=local&data=california_housing&x=AveOccup&y=Population&probe=-5&span=9&a=b")
    expect(visitor.notes.get_by_role("listitem")).to_have_count(6)
    for note in visitor.notes.get_by_role("listitem").all():
        expect(note).to_be_in_viewport(ratio=1)


def test_odd_names_stay_text_in_every_lab(visitor):
    page = visitor.open().page
    groups = [b"<i>g</i>", *[b"<b>a</b>", b"$$b$$"] * 20]
    lines = map(b",".join, zip(csv(ODD_NAMES).splitlines(), groups, strict=True))
    visitor.upload("<i>f</i>.csv", b"\n".join(lines))
    visitor.choose("x", "$$x$$")
    for lab in LABS.values():
        visitor.go_to(lab.key)
        expect(visitor.refusal).to_be_hidden()
        expect(page.locator("b, i")).to_have_count(0)
        kinds = page.evaluate(
            """[...Bokeh.documents[1].all_models].filter((model) => model.major_label_overrides)
                .flatMap((axis) => [axis.axis_label, ...axis.major_label_overrides.values()])
                .filter(Boolean).map((label) => label.type)"""
        )
        # The scatterplot matrix has its names on the diagonal, and none on its axes.
        assert set(kinds) == (set() if lab.key == "overview" else {"PlainText"})
    visitor.go_to("factor")
    assert sorted(page.locator("[data-sheet=table] tbody th").all_inner_texts()) == sorted(
        ODD_NAMES
    )
    assert visitor.link["columns"] == ODD_NAMES


def test_an_unexpected_error_is_shown_and_the_page_lives_on(start_server, new_visitor):
    faulty = """
from smoothlab import engine
from smoothlab.dashboard.cli import main
sound = engine.kde
def kde(x, bandwidth, kernel, **bounds):
    if bandwidth == 0.5:
        raise ArithmeticError(f"row 1 is {x.x[0]}")
    return sound(x, bandwidth, kernel, **bounds)
engine.kde = kde
main()
"""
    with start_server([sys.executable, "-c", faulty, "serve"]) as server:
        visitor = new_visitor(server.url).open("data=galaxies&bandwidth=0.5")
        expect(visitor.refusal).to_contain_text("had an internal error")
        visitor.type("bandwidth", "900")
        expect(visitor.reading).to_contain_text("With h = 900")
        log = server.new_log()
        assert "ArithmeticError" in log and "9172" not in log
        visitor.page.goto("about:blank")


def test_on_a_phone_a_plot_has_a_line_for_each_name(new_visitor):
    visitor = new_visitor(viewport={"width": 390, "height": 844}).open("lab=pca&data=bfi")
    assert visitor.page.locator("[data-plot=loadings] .frame").bounding_box()["height"] > 25 * 15
