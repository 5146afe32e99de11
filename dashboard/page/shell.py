"""The template that holds the page's parts. Its menus and its home page need no script to show."""

from collections.abc import Sequence

import panel as pn
from panel.io.resources import get_env
from panel.viewable import Viewable

from ... import assets
from ..lessons.library import on_offer
from ..lessons.reading import Lesson
from ..plots import theme
from .contents import examples, lab_groups, pictures
from .page_state import HOME

Lessons = Sequence[tuple[Lesson, bool]]
"""Each lesson, and whether it is the course's own."""

_TEMPLATE = get_env().from_string(assets.read("page.html"))
_ESCAPING = get_env().overlay(autoescape=True, trim_blocks=True, lstrip_blocks=True)
_HOME, _MENUS = (_ESCAPING.from_string(assets.read(f"{name}.html")) for name in ("home", "menus"))
_SHEETS = (
    "colours",
    "base",
    "page",
    "header",
    "controls",
    "footer",
    "present",
    "dialogs",
    "step_dialog",
    "selection",
    "home",
    "glossary",
)
_LESSON_SHEETS = ("lesson", "lesson_panel", "lesson_results")
_FULL_LABS = (
    "This site has only the lessons. For the full labs and your own data, install Smoothlab and "
    "run <code>smoothlab</code>."
)
_FIXED = {
    "styles": theme.CSS + assets.styles(*_SHEETS, *_LESSON_SHEETS),
    "board_styles": assets.styles("base", "board", "pointing", "data", "glossary", "lesson_board"),
    "icon": assets.read("icon.svg"),
    "browser_check": assets.script("browser_check"),
    "arrival_script": assets.script("class_arrival"),
    "theme_script": assets.script("theme"),
}


def shell(page: str, **parts: Viewable) -> pn.Template:
    """A plain template. Panel's own ones fetch fonts from other hosts."""
    template = pn.Template(_TEMPLATE, items=parts)
    for name, value in variables(page, list(on_offer())).items():
        template.add_variable(name, value)
    return template


def variables(page: str, lessons: Lessons, *, is_site: bool = False) -> dict[str, str]:
    """Return what page.html is filled with. A static site has only its lessons, and no labs."""
    menus = _MENUS.render(groups=[] if is_site else lab_groups(), full_labs=_FULL_LABS)
    return _FIXED | {
        "menus": menus,
        "page": page,
        "home": _home(page, lessons, is_site),
        # On a phone, this button leaves a lesson's one plot for the ordinary page.
        "wider_view": "All results" if is_site else "Whole lab",
    }


def _home(page: str, lessons: Lessons, is_site: bool) -> str:
    """Return the home page. A link to a lab gets it without the pictures, which can follow."""
    html: str = _HOME.render(
        is_site=is_site,
        full_labs=_FULL_LABS,
        groups=lab_groups(),
        examples=examples(),
        pictures=pictures() if page == HOME else {},
        first_lesson=lessons[0][0],
        courses={
            "This course": [lesson for lesson, is_own in lessons if is_own],
            "Lessons": [lesson for lesson, is_own in lessons if not is_own],
        },
    )
    return html
