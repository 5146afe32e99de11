"""Finds text that a visitor cannot read in full. `test_clipping.py` shows each kind of fault."""

from pathlib import Path

_FIND = Path(__file__).with_suffix(".js").read_text("utf-8")
# Bokeh and the page refit their text after a change of size, which takes a few frames.
_AT_REST = """async () => {
    const frame = () => new Promise(requestAnimationFrame)
    const views = () => window.Bokeh?.documents[1]?.roots().map((f) => Bokeh.index.get(f)) ?? []
    const state = () => JSON.stringify(views().map((view) => [view?._render_count, view?.bbox]))
    for (let calm = 0; calm < 3; ) {
        const before = state()
        await frame()
        calm = before === state() && views().every((view) => view?.has_finished()) ? calm + 1 : 0
    }
}"""


def clipped_text(page):
    """Return a sentence for each piece of text that is cut, overlapped or left out.

    The page and its boxes may scroll down, except for the footer. Nothing may scroll sideways.
    """
    page.evaluate(_AT_REST)
    return page.evaluate(_FIND)
