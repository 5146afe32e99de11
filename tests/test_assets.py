"""The scripts are modules that find each other. `.ci/check-scripts` checks their types."""

import re
from importlib.resources import files

from smoothlab import assets
from smoothlab.dashboard.classroom.scripts import ENTRIES

SCRIPTS = {
    path.name: path.read_text("utf-8")
    for path in (files("smoothlab.assets") / "scripts").iterdir()
    if path.name.endswith(".js")
}
STANDALONE = {
    "class_arrival.js",
    "browser_check.js",
    "load_modules.js",
    "reveal.js",
    "theme.js",
    "tick_label.js",
}


def test_every_module_is_used():
    used = {
        name
        for entry in ("main", "snapshot", "site", *ENTRIES)
        for name in assets.modules_of(entry)
    }
    assert used == {*SCRIPTS} - STANDALONE


def test_a_module_comes_after_every_one_that_it_imports():
    for entry in ("main", "snapshot", "site", *ENTRIES):
        earlier = set()
        for name, source in assets.modules_of(entry).items():
            imported = re.findall(r"""^import\b[^;]*?["'](.*?)["']""", source, re.MULTILINE)
            assert set(imported) <= earlier, name
            earlier.add(f"./{name}")
        assert name == f"{entry}.js"


def test_an_exported_page_holds_nothing_that_talks_to_a_server():
    assert not {"request_queue.js", "connection.js"} & {*assets.modules_of("snapshot")}


def test_only_two_modules_reach_into_bokeh():
    private = re.compile(r"""\bBokeh\.\w|["']Bokeh["']|\bbk-|bokehjs/""")
    assert sorted(name for name, source in SCRIPTS.items() if private.search(source)) == [
        "bokeh_internals.js",
        "bokeh_painting.js",
    ]


def test_a_bundle_cannot_end_the_script_element_that_holds_it():
    text = assets.bundle({"a.js": "// </script> <!-- <script>"})
    assert "</script" not in text and "<!--" not in text


def test_a_served_script_keeps_its_code_on_the_same_lines():
    for name, source in SCRIPTS.items():
        served = assets.script(name.removesuffix(".js"))
        for line, written in zip(served.splitlines(), source.splitlines(), strict=True):
            assert line == written.lstrip(" ") or (
                not line and written.lstrip().startswith(("/", "*"))
            ), name
