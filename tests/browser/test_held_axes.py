"""While a slider moves, the page keeps an axis still for as long as the marks fit."""

from helpers.held_axes import HELD_TOPS
from smoothlab import assets

TOPS = """async ([script, steps]) => {
    const address = URL.createObjectURL(new Blob([script], {type: "text/javascript"}))
    const { holdAxis, asHeld } = await (await import(address)).render()
    const range = {}
    return steps.map(([top, startsAfresh]) => {
        const axis = {range: [0, top], label: "y"}
        holdAxis(range, axis, startsAfresh)
        return asHeld({axes: [axis]}, [range]).axes[0].range
    })
}"""
TOP = "Bokeh.documents[1].roots()[0].y_range.end"


def test_an_axis_moves_only_when_it_must(visitor):
    page = visitor.open("lab=density&data=faithful&bandwidth=0.2").page
    entry = 'import * as held from "./held_axes.js";\nexport const render = () => held;'
    script = assets.bundle(assets.modules_of("held_axes") | {"entry.js": entry})
    assert page.evaluate(TOPS, [script, HELD_TOPS]) == [[0, shown] for *_, shown in HELD_TOPS]

    first, peak = page.evaluate(TOP), visitor.plotted("estimate/Estimate")["y"].max()
    visitor.type("bandwidth", "0.4")
    assert visitor.plotted("estimate/Estimate")["y"].max() < 0.9 * peak
    assert page.evaluate(TOP) == first
    visitor.type("bandwidth", "0.01")
    assert page.evaluate(TOP) > visitor.plotted("estimate/Estimate")["y"].max() > first
    visitor.type("bandwidth", "0.2")
    assert page.evaluate(TOP) == first
