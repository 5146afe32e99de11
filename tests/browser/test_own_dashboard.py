"""The dashboard and the lab of the manual, served as a reader would serve them."""

import sys
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from helpers.manual import OWN_DASHBOARD, OWN_LAB
from smoothlab import datasets, engine

PANEL_SERVE = [sys.executable, "-m", "panel", "serve", "--address", "localhost"]
FIGURES = "[...Bokeh.index.all_views()].filter((view) => view.model.type === 'Figure')"
HAS_A_RULE_AT = f"""(x) => {FIGURES}.every(({{model}}) => model.renderers.some(
    ({{glyph, data_source}}) => glyph?.type === 'VSpan'
        && Math.abs(data_source.data.x[0] - x) < 0.02))"""
HAS_A_LAYER_OF = f"""(count) => {FIGURES}[0].model.renderers.some(
    ({{glyph, data_source}}) => glyph?.type === 'Scatter' && data_source.get_length() === count)"""


def place(page, x, y):
    """Return where on the screen a point of the first figure lies."""
    find = f"""([x, y]) => {{
        const [view] = {FIGURES}, {{left, top}} = view.el.getBoundingClientRect()
        return [left + view.frame.x_scale.compute(x), top + view.frame.y_scale.compute(y)]
    }}"""
    return page.evaluate(find, [x, y])


def test_the_manuals_dashboard(start_server, new_visitor, tmp_path):
    (tmp_path / "app.py").write_text(OWN_DASHBOARD, "utf-8")
    with start_server([*PANEL_SERVE, "app.py"]) as server:
        page = new_visitor(f"{server.url}app").page
        page.goto(f"{server.url}app", timeout=90_000)
        page.wait_for_function("window.Bokeh?.documents[0]?.is_idle", timeout=60_000)

        track = page.locator(".noUi-base").first
        track.click(position={"x": track.bounding_box()["width"] / 2, "y": 4})
        rules = page.locator("select").first
        expect(rules).to_have_value("Manual")
        span = float(page.get_by_text("Span:").locator("b").inner_text())
        x, y = datasets.load("faithful").matrix(["eruptions", "waiting"]).T
        df = engine.Loess(span=span, degree=1).fit(x, y).df
        expect(page.get_by_text(f"The fit has {df:.1f} df.")).to_be_visible()

        page.mouse.click(*place(page, 2.5, 80))
        page.wait_for_function(HAS_A_RULE_AT, arg=2.5)
        expect(page.get_by_text("Probe:")).to_contain_text("Probe: 2.")

        selected = int(((x > 1.55) & (x < 3.2) & (y > 58.5) & (y < 90)).sum())
        assert selected > 3 and not page.evaluate(HAS_A_LAYER_OF, selected)
        page.mouse.move(*place(page, 1.55, 90))
        page.mouse.down()
        page.mouse.move(*place(page, 3.2, 58.5), steps=5)
        page.mouse.up()
        page.wait_for_function(HAS_A_LAYER_OF, arg=selected)
        log = server.new_log()
        assert "Traceback" not in log and "WARNING" not in log
        page.goto("about:blank")


@pytest.mark.parametrize("host", ["smoothlab", "panel"])
def test_the_manuals_lab(start_server, new_visitor, tmp_path, monkeypatch, host):
    (tmp_path / "polynomial.py").write_text(OWN_LAB, "utf-8")
    if host == "panel":
        monkeypatch.setenv("SMOOTHLAB_LABS", "polynomial.py")
        started = start_server([*PANEL_SERVE, str(files("smoothlab.dashboard") / "app.py")])
    else:
        started = start_server(options=["--lab", "polynomial.py", "--workers", "2"])
    with started as server:
        visitor = new_visitor(server.url + ("app" if host == "panel" else ""))
        page = visitor.page
        page.set_default_navigation_timeout(120_000)  # the server listens while it still warms up
        visitor.open("")
        page.get_by_role("link", name="One polynomial is fitted").click()
        expect(visitor.reading).to_contain_text("The root mean squared error is")
        expect(page.locator("nav summary[aria-current]:visible")).to_have_text("More labs")

        visitor.open("lab=polynomial&data=mcycle&degree=0")
        accel = datasets.load("mcycle").column("accel").values
        expect(visitor.reading).to_contain_text(f"is {accel.std():.3g}.")
        visitor.type("degree", "7")
        visitor.press("Export")
        script = visitor.download("Python code that repeats the analysis", "Script")[1].decode()
        assert "degree = 7" in script and "Polynomial.fit" in script
        assert "Traceback" not in server.new_log()
        page.goto("about:blank")
