"""The template that holds the page's parts."""

import panel as pn
from panel.viewable import Viewable

from ... import assets
from ..plots import theme

_TEMPLATE, _ICON = assets.read("page.html"), assets.read("icon.svg")
_STYLES = theme.CSS + assets.styles("base", "page", "controls", "footer", "dialogs")


def shell(**parts: Viewable) -> pn.Template:
    """A plain template. Panel's own ones fetch fonts from other hosts."""
    template = pn.Template(_TEMPLATE, items=parts)
    template.add_variable("styles", _STYLES)
    template.add_variable("icon", _ICON)
    return template
