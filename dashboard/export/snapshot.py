"""The view as one HTML file that opens offline. It is drawn by the page's own scripts."""

import json
from base64 import b64encode
from contextlib import suppress

from bokeh.resources import Resources
from jinja2 import Template

from ... import assets
from ...engine import Refusal
from ..core.captions import heading, view_parts
from ..core.glossary import entries, names_in
from ..core.lab import Lab
from ..core.pinned import PinnedResult
from ..core.row_details import NO_DETAILS, row_details
from ..plots import theme
from ..plots.live import figures_of, packed, patches
from .methods import paragraph
from .paper import on_paper

_SHEETS = ("colours", "base", "page", "board", "pointing", "footer", "glossary", "snapshot")


def as_html(lab: Lab, pinned_result: PinnedResult | None = None) -> str:
    view = on_paper(lab, pinned_result)
    notes = [("notice", notice.message) for notice in lab.notices()]
    if pinned_result and pinned_result.differences(lab):
        with suppress(Refusal):
            notes.insert(0, ("pinned", pinned_result.said(lab)))
    parts: dict[str, object] = view_parts(view) | {
        "row_details": row_details(lab, view.plots).news(NO_DETAILS) or {},
        "patches": patches((), figures_of(view.plots)),
        "names": names_in(lab.table) if lab.reads_table else [],
        "heading": heading(lab) | {"tabs": []},
        "notes": [(tone, text, []) for tone, text in notes],
    }
    text, arrays = packed(parts)
    html: str = Template(assets.read("snapshot.html"), autoescape=True).render(
        title=lab.title,
        methods=paragraph(lab),
        parts=json.loads(text),
        arrays=b64encode(arrays).decode(),
        # Bokeh's own markup would also link the scripts of whatever Panel models are loaded.
        bokeh=Resources("inline", components=["bokeh", "bokeh-mathjax"], log_level="warn").js_raw,
        styles=theme.CSS + assets.styles(*_SHEETS),
        scripts=assets.bundle(assets.modules_of("snapshot"), glossary=entries()),
    )
    return html
