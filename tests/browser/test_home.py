"""The home page, the header's menus, and the labs that are suggested for a file."""

from playwright.sync_api import expect

from smoothlab.dashboard.labs import LABS
from smoothlab.datasets import load

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


def test_the_home_page_and_the_menus_work_without_any_script(browser, server):
    page = browser.new_page(java_script_enabled=False)
    page.goto(server.url)
    expect(page.get_by_role("heading", name="See how statistical methods work")).to_be_visible()
    cards = page.locator(".home .labs a:has(svg path)")
    assert sorted(card.get_attribute("href") for card in cards.all()) == sorted(
        f"?lab={key}" for key in LABS
    )
    page.locator("nav summary", has_text="Multivariate").click()
    expect(page.get_by_role("navigation").get_by_role("link", name="MANOVA")).to_be_visible()
    html = page.content()
    assert html.index("See how statistical") < html.index("bokeh.min.js")
    page.close()


def test_a_phone_shows_three_ways_in_and_the_start_of_the_lessons(new_visitor):
    visitor = new_visitor(**PHONE).open("")
    page = visitor.page
    for words in ("Start lesson 1", "See examples", "Open a file…", "Lessons"):
        expect(page.locator(".home").get_by_text(words, exact=True)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    visitor.press("See examples")
    example = page.get_by_role("link", name="Old Faithful")
    expect(example).to_be_in_viewport(ratio=1)
    example.tap()
    visitor.settle()
    assert visitor.link["data"] == ["faithful"] and visitor.link["x"] == ["eruptions"]
    expect(page.locator("nav summary:visible")).to_have_text("Density")
    page.locator("nav summary:visible").tap()
    for link in page.locator(".all-labs a").all():
        expect(link).to_be_in_viewport(ratio=1)

    page.go_back()
    page.get_by_role("heading", name="Use your own data").wait_for()
    page.touchscreen.tap(240, 22)  # on the bare header
    expect(page.locator("nav details[open]")).to_have_count(0)
    visitor.press("Start lesson 1")
    assert visitor.link["lesson"] == ["kernels.1"]


def test_the_pictures_follow_when_a_visit_began_in_a_lab(visitor):
    page = visitor.open("lab=splines").page
    expect(page.locator(".card svg")).to_have_count(0)
    page.get_by_role("link", name="Smoothlab: home").click()
    expect(page.locator(".card:has(svg path)")).to_have_count(page.locator(".card").count())


def test_the_keyboard_works_the_menus(visitor):
    page = visitor.open("").page
    group = page.locator("nav summary", has_text="Multivariate")
    group.focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    visitor.settle()
    assert visitor.link["lab"] == ["factor"]
    expect(group).to_be_focused()
    expect(page.locator("nav summary[aria-current]:visible")).to_have_text("Multivariate")
    for way_out in ("Escape", "Shift+Tab"):
        group.press("Enter")
        expect(page.locator("nav a[aria-current=page]:visible")).to_contain_text("Factor analysis")
        page.keyboard.press(way_out)
        expect(page.locator("nav details[open]")).to_have_count(0)


def test_a_file_gets_suggestions_and_stays_on_the_home_page(visitor):
    page = visitor.open("").page
    visitor.upload("bad.csv", b"")
    expect(page.locator(".home .notes")).to_contain_text("is empty")
    frame = load("faithful").frame().rename(columns={"waiting": "<b>wait</b>"})
    visitor.upload("<i>mine.csv", frame.to_csv(index=False).encode())
    expect(page.get_by_role("heading", name="<i>mine.csv")).to_be_visible()
    expect(page.get_by_role("button", name="Back to Density")).to_have_count(0)
    page.get_by_role("link", name="See the distribution of “<b>wait</b>”").click()
    expect(visitor.notes).to_contain_text("272 rows used")
    assert visitor.link["x"] == ["<b>wait</b>"]

    page.get_by_role("link", name="Smoothlab: home").click()
    expect(page.locator(".open-file")).to_contain_text("272 rows and 2 columns")
    page.reload()
    visitor.wait_for_page()
    expect(page.locator(".open-file h2")).to_have_text("<i>mine.csv")
    expect(page.locator(".open-file :is(b, i)")).to_have_count(0)
    page.locator(".home [data-key=local]").click()
    expect(visitor.notes).to_contain_text("272 rows used")
    visitor.press("Data")
    expect(page.get_by_role("button", name="Back to Local regression")).to_be_visible()
