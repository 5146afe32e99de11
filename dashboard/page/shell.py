"""The template that holds the page's parts."""

import panel as pn
from panel.viewable import Viewable

from ... import assets
from ..plots import theme

# The page takes its colours from the plots' theme, so that the two cannot drift apart.
_COLOURS = (
    f":root {{ --font: {theme.FONT}; --ink: {theme.INK}; --muted: {theme.MUTED}; "
    f"--rule: {theme.RULE}; --accent: {theme.BLUE}; --automatic: {theme.OCHRE}; "
    f"--probe: {theme.PURPLE}; }}\n"
)
_TEMPLATE, _ICON = assets.read("page.html"), assets.read("icon.svg")
_STYLES = _COLOURS + assets.read(
    *(f"styles/{name}.css" for name in ("base", "page", "controls", "footer"))
)


def shell(**parts: Viewable) -> pn.Template:
    """A plain template. Panel's own ones fetch fonts from other hosts."""
    template = pn.Template(_TEMPLATE, items=parts)
    template.add_variable("styles", _STYLES)
    template.add_variable("icon", _ICON)
    return template
