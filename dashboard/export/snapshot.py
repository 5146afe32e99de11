"""The view as one HTML file that opens offline. It is drawn by the page's own scripts."""

import json
from base64 import b64encode

from bokeh.resources import Resources
from jinja2 import Template

from ... import assets
from ..frame.captions import heading, view_parts
from ..frame.lab import Lab
from ..plots import theme
from ..plots.live import LiveFigures, packed
from .methods import paragraph
from .paper import on_paper


def as_html(lab: Lab) -> str:
    view = on_paper(lab)
    parts: dict[str, object] = view_parts(view) | {
        "ink": LiveFigures().show(view.plots),
        "heading": heading(lab) | {"tabs": []},
        "notes": [("notice", notice.message, []) for notice in lab.all_notices()],
    }
    text, arrays = packed(parts)
    html: str = Template(assets.read("snapshot.html"), autoescape=True).render(
        title=lab.title,
        methods=paragraph(lab) if lab.record else "",
        parts=json.loads(text),
        arrays=b64encode(arrays).decode(),
        # Bokeh's own markup would also link the scripts of whatever Panel models are loaded.
        bokeh=Resources("inline", components=["bokeh", "bokeh-mathjax"], log_level="warn").js_raw,
        styles=theme.CSS + assets.styles("colours", "base", "page", "board", "footer", "snapshot"),
        scripts=assets.scripts(*assets.OF_A_VIEW, "snapshot"),
    )
    return html
