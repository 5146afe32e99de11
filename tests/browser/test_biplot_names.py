"""The names in a biplot keep apart on wide tables, at any size and zoom."""

from pathlib import Path

import pytest

from .clipping import clipped_text

CARS = Path(__file__).parents[1] / "reference/components/mtcars.csv"
ITEMS = {f"{trait}{k}" for trait in "ACENO" for k in range(1, 6)}
_PAINTED = """() => {
    const view = Bokeh.index.get(Bokeh.documents[1].roots().find((f) => f.name === "scores"))
    const [context, texts] = [document.createElement("canvas").getContext("2d"), []]
    context.fillText = (text) => texts.push(text)
    for (const part of view.computed_renderer_views)
        if (part.model.tags.includes("names")) part.paint(context)
    return texts
}"""
_ZOOM = """(reach) => {
    const figure = Bokeh.documents[1].roots().find((f) => f.name === "scores")
    for (const range of [figure.x_range, figure.y_range]) range.setv({ start: -reach, end: reach })
}"""


def names_shown(visitor):
    """The names on the biplot, of which none may be cut or lie on another."""
    faults = [fault for fault in clipped_text(visitor.page) if "plot scores" in fault]
    assert [fault for fault in faults if "is left out" not in fault] == []
    return set(visitor.page.evaluate(_PAINTED))


@pytest.mark.parametrize("size", [(1280, 720), (390, 664)])
def test_every_arrow_is_named_and_no_names_overlap(new_visitor, size):
    visitor = new_visitor(viewport=dict(zip(("width", "height"), size, strict=True)))
    visitor.open("lab=pca&data=bfi&show=scores")
    assert names_shown(visitor) == ITEMS

    visitor.choose("data", "california_housing")
    whole = names_shown(visitor)
    visitor.page.evaluate(_ZOOM, 0.5)  # nearly every arrow now leaves the plot
    assert len(whole) == 8 and names_shown(visitor) == whole

    visitor.upload("mtcars.csv", CARS.read_bytes())
    assert names_shown(visitor) > {
        "mpg",
        "cyl",
        "disp",
        "hp",
        "drat",
        "wt",
        "qsec",
        "Maserati Bora",
    }
