"""From a file as it was saved to a figure, a table and the code."""

import io
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from helpers.printed import svg_texts
from smoothlab import engine

INPUTS = Path(__file__).parents[1] / "inputs"
random = np.random.default_rng(1)
X = random.uniform(1, 9, 120).round(2)
Y = np.exp(np.sin(X) + random.normal(0, 0.2, 120)).round(2)
ODD = ["<b>x</b> $$x$$", "=1+1 a{b} 50% & 身長"]


def german(**more):
    frame = pd.DataFrame({"Größe": X, **more, "Gewicht": Y})
    text = frame.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    return f"Messreihe Frühjahr\r\n\r\n{text}".encode("cp1252")


def head(visitor, name):
    return visitor.page.locator(f"th[data-column='{name}']")


def test_from_a_german_file_to_a_figure_a_table_and_a_script(visitor, tmp_path):
    visitor.open("lab=local&span=0.4").upload("Messung März.csv", german())
    fit = engine.Loess(span=0.4).fit(X, Y)
    visitor.assert_curve("fit/Fit", fit.predict)
    visitor.press("Export")
    expect(visitor.page.locator(".paragraph")).to_contain_text("n = 120 observations")

    title = "Fitted curve of Gewicht against Größe"
    name, png = visitor.download(title, "PNG")
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    assert name == "Messung März-local-fit.png" and picture.width > 2000
    assert (np.asarray(picture) == (0x08, 0x68, 0xB8)).all(axis=2).sum() > 10_000  # the curve
    _, bare = visitor.download(title, "SVG")
    assert {title, "Größe", "Gewicht", "Fit"} <= set(svg_texts(bare)) and b"<image" not in bare
    visitor.page.get_by_role("button", name=f"Edit “{title}”").click()
    visitor.page.get_by_label("Include the interactive markers").check()
    visitor.page.keyboard.press("Escape")
    _, svg = visitor.download(title, "SVG")
    assert set(svg_texts(svg)) - set(svg_texts(bare)) == {"Window", "Local fit", "Probe"}
    purple = re.compile(rb"#b0459a|176, ?69, ?154")
    assert len(purple.findall(svg)) > 30 and not purple.search(bare)
    assert "Equivalent kernel" in svg_texts(visitor.download("Equivalent kernel", "SVG")[1])

    rows = pd.read_csv(
        io.BytesIO(visitor.download("The data, with the results for each row", "CSV")[1])
    )
    assert_allclose(rows["Fitted"], fit.fitted)
    (tmp_path / "Messung März.csv").write_bytes(german())
    script = (
        visitor.download("Python code that repeats the analysis", "Script")[1]
        + b"print(results['df'])"
    )
    done = subprocess.run([sys.executable, "-"], input=script, cwd=tmp_path, capture_output=True)
    assert_allclose(float(done.stdout.split()[-1]), fit.df)


def test_odd_names_stay_text_in_pictures_and_in_the_offline_view(visitor, browser, tmp_path):
    frame = pd.DataFrame({ODD[0]: X, "</script><!--": X**2, ODD[1]: Y})
    visitor.open("lab=pca&show=scores").upload("a{b} <i>.csv", frame.to_csv(index=False).encode())
    visitor.press("Export")
    name, html = visitor.download("The whole view, as an offline page", "HTML")
    assert name == "a{b} _i_-pca-view.html"
    (saved := tmp_path / "view.html").write_bytes(html)

    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "request",
        lambda request: (
            not request.url.startswith((saved.as_uri(), "data:", "blob:"))
            and faults.append(request)
        ),
    )
    page.goto(saved.as_uri())
    expect(page.locator("[data-plot] canvas").first).to_be_visible()
    expect(page.locator(".words")).to_have_text(visitor.reading.inner_text())
    expect(page.locator(".methods")).to_contain_text(f"“{ODD[0]}”, “</script><!--” and “{ODD[1]}”")
    expect(page.get_by_role("math").locator("svg").first).to_be_visible()
    page.get_by_role("term").first.click()
    expect(page.get_by_role("tooltip")).to_be_visible()
    assert faults == [] and page.locator("b, i").count() == 0
    page.close()

    visitor.page.keyboard.press("Escape")
    visitor.go_to("splines")
    visitor.press("Export")
    title = f"Fitted curve of {ODD[1]} against {ODD[0]}"
    assert set(ODD) <= set(svg_texts(visitor.download(title, "SVG")[1]))


def test_questions_are_settled_with_one_click_each(visitor):
    days = [f"{k % 12 + 1:02}/{k // 12 + 1:02}/2024" for k in range(120)]
    visitor.open("lab=local").upload("f.csv", german(Tag=days) + b"Summe;;1\r\n")
    expect(visitor.refusal).to_contain_text(
        "Row 121 of “f.csv” (line 124 of the file) is labelled “Summe”"
    )
    visitor.press("Leave it out")
    expect(visitor.notes).to_contain_text("“Tag” contains “02/01/2024”")
    visitor.press("It is 2024-02-01")
    assert visitor.link["x"] == ["Tag"] and visitor.link["dates"] == ["month-first"]
    expect(visitor.notes).not_to_contain_text("holds")


def test_the_data_page_prepares_one_table_for_every_lab(visitor):
    content = german(Note=np.where(np.arange(120) == 7, -999, random.integers(1, 6, 120)))
    visitor.open("lab=local").upload("f.csv", content)
    visitor.press("Data")
    expect(head(visitor, "Note")).to_contain_text("0 missing")
    visitor.press("Treat it as missing")
    expect(head(visitor, "Note")).to_contain_text("1 missing")
    head(visitor, "Note").get_by_role("combobox").select_option("Text")
    expect(head(visitor, "Note")).to_contain_text("5 distinct values")
    head(visitor, "Gewicht").get_by_role("button", name="Log").click()
    expect(head(visitor, "Gewicht")).to_contain_text("log(Gewicht)")
    head(visitor, "Gewicht").get_by_role("button", name="Missing").click()
    visitor.press("Apply")  # without a code, the form stays open
    expect(visitor.page.get_by_text("“Gewicht” itself, not of its logarithm")).to_be_visible()
    visitor.press("Cancel")
    head(visitor, "Größe").get_by_role("button", name="Filter").click()
    visitor.page.get_by_label("Value", exact=True).fill("99")
    visitor.press("Apply")
    expect(visitor.notes).to_contain_text("There is no row where “Größe” ≥ 99")
    head(visitor, "Größe").get_by_role("button", name="Filter").click()
    visitor.page.get_by_label("Value", exact=True).fill("2,5")
    visitor.press("Apply")

    visitor.go_to("smoothing-spline")
    kept = X >= 2.5
    expect(visitor.notes).to_contain_text(f"{kept.sum()} rows used; {(~kept).sum()} filtered out.")
    assert_allclose(visitor.plotted("fit/Data")["y"], np.log(Y[kept]), atol=1e-6)

    link = visitor.link
    visitor.page.reload()
    visitor.wait_for_page()
    expect(visitor.notes).to_contain_text(f"{kept.sum()} rows used")
    assert visitor.link == link


def test_brushed_rows_are_left_out_and_brought_back(visitor):
    visitor.open("lab=splines&data=mcycle&knots=6")
    drawn = visitor.plotted("fit/Data")
    visitor.pull("fit/Data", (46, 60), (58.5, -60))
    count = int((drawn["x"] >= 46).sum())
    visitor.press("Leave out")
    assert visitor.plotted("fit/Data")["x"].max() < 46
    visitor.go_to("density")
    expect(visitor.notes).to_contain_text(f"{133 - count} rows used; {count} left out by hand.")
    visitor.press(f"Restore {count} rows")
    expect(visitor.notes).to_contain_text("133 rows used.")


def test_a_pasted_table_and_then_a_large_file_with_its_progress(visitor):
    paste = """(text) => {
        const clipboardData = new DataTransfer()
        clipboardData.setData("text/plain", text)
        document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}))
    }"""
    text = pd.DataFrame({"a": X, "b": Y}).to_csv(sep="\t", index=False)
    visitor.open("lab=splines").page.evaluate(paste, text)
    expect(visitor.notes).to_contain_text("120 rows used")
    visitor.press("Export")
    assert visitor.download("The data file that the code reads", "File") == (
        "pasted.txt",
        text.encode(),
    )

    visitor.page.keyboard.press("Escape")
    watch = """() => {
        const card = document.querySelector(".working")
        const [words, bar] = card.children
        const note = () => card.hidden || seen.add(`${words.textContent} ${bar.value}`)
        window.seen = new Set()
        new MutationObserver(note).observe(card, {attributes: true, subtree: true})
    }"""
    visitor.page.evaluate(watch)
    visitor.upload("f.csv", (b"x,y\n1,2\n3,5\n" + (b" " * 999 + b"\n") * 5000)[:5_000_000])
    assert "Sending “f.csv”… 0.4" in visitor.page.evaluate("[...seen]")
    expect(visitor.page.locator(".working")).to_be_hidden()

    before = visitor.link
    cancel_when_shown = """() => {
        const card = document.querySelector(".working")
        const click = () => card.hidden || window.wasCancelled || card.lastChild.hidden
            || (card.lastChild.click(), window.wasCancelled = true)
        new MutationObserver(click).observe(card, {attributes: true, subtree: true})
    }"""
    visitor.page.evaluate(cancel_when_shown)
    visitor.upload("other.csv", b"p,q\n" + b"1,2\n" * 1_200_000)
    expect(visitor.page.locator(".working")).to_be_hidden()
    assert visitor.page.evaluate("wasCancelled") and visitor.link == before


def test_the_row_of_names_is_picked_with_a_click(visitor):
    content = (INPUTS / "full_width_title.csv").read_bytes()
    visitor.open("lab=local").upload("f.csv", content)
    expect(visitor.refusal).to_contain_text("Click the line that contains the column names")
    visitor.refusal.get_by_role("cell", name="Dosis").click()
    expect(visitor.notes).to_contain_text("39 rows used")
    assert visitor.link["header"] == ["2"]


def test_a_survey_is_prepared_for_all_items_at_once(visitor):
    words = np.array(["Awful", "So-so", "Lovely", "Skipped"])
    frame = pd.DataFrame({f"q{j}": words[random.integers(0, 4, 120)] for j in range(3)})
    frame["site"] = np.resize(["north", "south", "west"], 120)
    visitor.open("lab=pca").upload("f.csv", frame.to_csv(index=False).encode())
    expect(visitor.notes).to_contain_text("put them in order")
    visitor.press("Data")
    page, site_type = visitor.page, head(visitor, "site").get_by_role("combobox")
    site_type.select_option("Date")
    expect(visitor.notes).to_contain_text("“site” contains no dates")
    expect(site_type).to_have_value("as_text")

    head(visitor, "q0").get_by_role("button", name="Missing").click()
    page.get_by_label("Value", exact=True).fill("Skipped")
    visitor.press("All")
    visitor.press("Apply")
    head(visitor, "q1").get_by_role("combobox").select_option("Ordered…")
    page.get_by_role("button", name="Move up: So-so").click()
    visitor.press("Apply")
    head(visitor, "site").get_by_role("button", name="Filter").click()
    for group in ("north", "west"):
        page.get_by_role("checkbox", name=group).check()
    visitor.press("Apply")
    steps = [visitor.link[name] for name in ("blank", "ordinal", "where")]
    assert steps == [["* = Skipped"], ["Awful|So-so|Lovely"], ["site = north|west"]]

    visitor.press("Back to Principal components")
    visitor.press("Use complete observations")
    kept = frame.query("site != 'south'").ne("Skipped").all(axis=1).sum()
    expect(visitor.notes).to_contain_text(f"{kept} rows used")


def test_a_refusal_and_a_question_about_a_column_are_on_the_screen_of_a_phone(new_visitor):
    visitor = new_visitor(viewport={"width": 390, "height": 720})
    visitor.open("lab=local").upload("f.pdf", b"%PDF-1.7\n\x80\x01\x02")
    problem = visitor.notes.get_by_text("is a PDF")
    expect(problem).to_be_in_viewport(ratio=1)
    box, controls = problem.bounding_box(), visitor.page.locator("aside").bounding_box()
    assert box["y"] + box["height"] <= controls["y"]
    visitor.upload("f.csv", (INPUTS / "below_limit.csv").read_bytes())
    for answer in ("Use half the limit", "Treat them as missing"):
        button = visitor.notes.get_by_role("button", name=answer)
        expect(button).to_be_in_viewport(ratio=1)
        assert button.bounding_box()["y"] < head(visitor, "sample").bounding_box()["y"]
