"""The site's one page, and its scripts. They are the served page's own."""

from pathlib import Path
from typing import Any

from bokeh.resources import Resources
from jinja2 import Environment

from ... import assets
from ..core.glossary import entries
from ..page.lesson_progress import recap_panel
from ..page.page_state import HOME
from ..page.shell import Lessons, variables
from .files import FOLDER, write_script

_UTF8 = "\ufeff"
"""This mark at the start of a file wins over a web space that names another encoding."""


def write_front(lessons: Lessons, step_files: dict[str, str], folder: Path) -> str:
    """Write the scripts into the folder of files, and return the HTML of the page."""
    bokeh, mathjax = Resources("inline", components=["bokeh", "bokeh-mathjax"]).js_raw[:2]
    contents = {"folder": FOLDER, "steps": step_files, "recaps": _recaps(lessons)}
    own = assets.plain_bundle(assets.modules_of("site"), glossary=entries(), contents=contents)
    bokeh, mathjax, own = (
        f"{FOLDER}/{write_script(folder, _UTF8 + script)}" for script in (bokeh, mathjax, own)
    )

    filling = variables(HOME, lessons, is_site=True)
    filling["arrival_script"] = ""  # a site has no classes to join
    filling["styles"] += assets.styles("site")
    templates = Environment(autoescape=True, trim_blocks=True)
    return _UTF8 + templates.from_string(assets.read("page.html")).render(
        filling,
        base=templates.from_string(assets.read("site.html")),
        folder=FOLDER,
        scripts=[bokeh, own],
        mathjax=mathjax,
        # Panel's component and its scripts have no part in a site.
        embed=lambda _: "",
        roots={},
        bokeh_js="",
    )


def _recaps(lessons: Lessons) -> dict[str, dict[str, Any]]:
    """Return each lesson's recap. It leads to the next lesson of the site."""
    in_order = [lesson for lesson, _ in lessons]
    following = [[lesson.name, lesson.title] for lesson in in_order[1:]] + [[]]
    pairs = zip(in_order, following, strict=True)
    return {lesson.name: recap_panel(lesson) | {"next": after} for lesson, after in pairs}
