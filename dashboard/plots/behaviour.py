"""What a figure does in the browser by itself."""

from typing import Any

from bokeh.events import Pan, PanStart, Tap
from bokeh.models import CDSView, CustomJS, CustomJSFilter

from ... import assets

_POINTER = assets.read("scripts/pointer.js")
_REVEAL = assets.read("scripts/reveal.js")
_REVEALED = (
    "return Array.from({ length: source.get_length() }, (_, row) => !(row >= source.revealed));"
)


def reveal(renderer: Any, x: str, y: str) -> None:
    """Let the browser show a layer's rows one by one, whenever its first place changes."""
    source = renderer.data_source
    renderer.view = CDSView(filter=CustomJSFilter(code=_REVEALED))
    source.js_on_change("data", CustomJS(code=_REVEAL, args={"x": x, "y": y}))


def let_tap(figure: Any, plot: str) -> None:
    """Send taps to the page as requests, so that they wait their turn behind a slider's."""
    figure.js_on_event(Tap, CustomJS(code=_POINTER, args={"name": plot}))


def let_drag(figure: Any, source: Any, plot: str) -> None:
    """Let the pointer grip a row of `source`. Its places then go to the page as requests."""
    _on_pans(figure, CustomJS(code=_POINTER, args={"source": source, "name": plot}))


def let_brush(figure: Any, plot: str) -> None:
    """Send a drag to the page with the place where it began."""
    _on_pans(figure, CustomJS(code=_POINTER, args={"source": False, "name": plot}))


def _on_pans(figure: Any, callback: CustomJS) -> None:
    for event in (PanStart, Pan):
        figure.js_on_event(event, callback)
