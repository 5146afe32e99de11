"""The search for clipped text finds each kind of fault, and nothing in text that fits."""

import pytest
from bokeh import models
from bokeh.embed import file_html
from bokeh.plotting import figure

from .clipping import clipped_text

WORDS = "A sentence of several words"
NARROW = "width: 60px; white-space: nowrap"
SHADOW = '<div style="{}"><template shadowrootmode="open"><p>{}</p></template></div>'
FORMULA = '<div role="math" aria-label="x" style="{}"><svg width="200" height="40" style="{}">'


@pytest.fixture(scope="module")
def page(browser):
    page = browser.new_page(viewport={"width": 400, "height": 400})
    yield page
    page.close()


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        (f'<p style="{NARROW}; overflow: hidden">{WORDS}', "cut by the side of p"),
        (f'<p style="{NARROW}; overflow: hidden; text-overflow: ellipsis">{WORDS}', "an ellipsis"),
        (f'<div style="{NARROW}; overflow: auto"><p>{WORDS}', "div, which scrolls sideways"),
        (f'<p style="width: 100px; height: 30px; overflow: hidden">{WORDS}', "bottom of p"),
        (f'<footer style="width: 100px; height: 30px; overflow: auto">{WORDS}', "bottom of footer"),
        (f'<p style="{NARROW}; margin-left: 300px">{WORDS}', "the window's side"),
        (f'<figure style="{NARROW}">{WORDS}', "runs out of figure"),
        (SHADOW.format(f"{NARROW}; overflow: hidden", WORDS), "cut by the side of div"),
        (f'<select style="{NARROW}"><option>{WORDS}', "does not fit its select"),
        (f'<input type="text" style="{NARROW}" value="{WORDS}">', "does not fit its input"),
        (FORMULA.format("height: 20px; overflow: hidden", ""), "bottom of div"),
        (FORMULA.format("width: 100px", "max-width: 100%"), "shrunk too far"),
    ],
)
def test_cut_html_is_found(page, html, fault):
    page.set_content(html)
    [found] = clipped_text(page)
    assert fault in found


def test_html_that_wraps_scrolls_down_or_is_not_shown_is_sound(page):
    page.set_content(
        f"""<p style="width: 90px; height: 30px; overflow: auto">{WORDS}</p>
        <p style="{NARROW}; overflow: hidden; visibility: hidden">{WORDS}</p>
        <p style="width: 1px; height: 1px; overflow: hidden">{WORDS}</p>
        <select><option>{WORDS}</select>{FORMULA.format("", "")}"""
    )
    assert clipped_text(page) == []


def plot(name, title="x", names=(), labels=((0.5, "a"),), **axis):
    drawn = figure(name=name, width=200, height=200, x_range=(0, 1), y_range=(0, 1), tools="")
    places, texts = zip(*labels, strict=True)
    drawn.text(list(places), [0.5] * len(places), list(texts))
    drawn.xaxis.update(axis_label=title, **axis)
    if names:
        ticks = {0.3 + index / 8: text for index, text in enumerate(names)}
        drawn.xaxis.update(ticker=list(ticks), major_label_overrides=ticks)
    return drawn


def test_cut_text_on_a_canvas_is_found(page):
    names = ["first", "second"]
    plots = [
        plot("sound", names=names, major_label_orientation=1.1),
        plot("title", title=2 * WORDS),
        plot("ticks", names=names),
        plot("thinned", names=names, major_label_policy=models.NoOverlap()),
        plot("outside", labels=[(0.95, "outer")]),
        plot("labels", labels=[(0.5, "one"), (0.55, "two")]),
    ]
    page.set_content(file_html(plots, "inline"))
    page.wait_for_function("window.Bokeh?.documents[0]?.is_idle")
    assert sorted(clipped_text(page)) == [
        f"“{2 * WORDS}” is cut by the edge in the plot title",
        "“outer” is cut by the frame in the plot outside",
        "“second” is left out in the plot thinned",
        "“second” overlaps “first” in the plot ticks",
        "“two” overlaps “one” in the plot labels",
    ]
