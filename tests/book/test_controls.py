"""What is the same on every page, and so is tried on one: drawers, downloads and figures."""

import colorsys
from io import BytesIO

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tooling.pages import HTML

CHAPTER, WORKSHEET = "chapters/02-toy-regression.html", "exercises/02-toy-regression.html"


@pytest.fixture(scope="module")
def phone(open_page):
    size = {"width": 390, "height": 740}
    page, faults = open_page(CHAPTER, viewport=size, has_touch=True, reduced_motion="reduce")
    yield page
    assert not faults


def open_drawer(page, side):
    # By position, as Playwright would first scroll the page to bring the top bar into view.
    button = page.locator(f"button.{side}-toggle").bounding_box()
    page.touchscreen.tap(button["x"] + 15, button["y"] + 15)
    drawer = page.locator(f".bd-sidebar-{side}")
    expect(drawer).to_be_in_viewport(ratio=0.99)
    return drawer


@pytest.mark.parametrize("side, outside", [("primary", 380), ("secondary", 10)])
def test_a_drawer_closes_by_escape_or_a_tap_outside_and_keeps_the_place(phone, side, outside):
    phone.evaluate("scrollTo(0, 900)")
    for close in (
        lambda: phone.keyboard.press("Escape"),
        lambda: phone.touchscreen.tap(outside, 400),
    ):
        drawer = open_drawer(phone, side)
        close()
        expect(drawer).to_be_hidden()
        expect(phone.locator(f"button.{side}-toggle:visible")).to_be_focused()
        assert phone.evaluate("scrollY") == 900


@pytest.mark.parametrize(
    "side, choice, heading",
    [("primary", "A toy regression", "h1"), ("secondary", "Recap", "#recap > h2")],
)
def test_a_drawer_closes_after_a_choice(phone, side, choice, heading):
    drawer = open_drawer(phone, side)
    drawer.get_by_role("link", name=choice).tap()
    expect(drawer).to_be_hidden()
    expect(phone.locator(f"article {heading}")).to_be_in_viewport()


@pytest.mark.parametrize("which", ["figure[id] img", ".slider img:visible"])
def test_a_figure_is_enlarged_by_a_tap_or_a_key(phone, which):
    small, large = phone.locator(f"article {which}").first, phone.locator("dialog[open] img")
    small.tap()
    assert large.evaluate("image => image.src") == small.evaluate("image => image.src")
    assert large.bounding_box()["width"] > 2 * small.bounding_box()["width"]
    phone.get_by_role("button", name="Close").tap()
    expect(large).to_have_count(0)

    small.press("Enter")
    phone.keyboard.press("ArrowRight")
    phone.wait_for_function("document.querySelector('dialog[open] .view').scrollLeft > 0")
    phone.keyboard.press("Escape")
    expect(large).to_have_count(0)
    expect(small).to_be_focused()


def test_going_back_closes_an_enlarged_figure(phone):
    phone.evaluate("location.hash = 'questions'")
    phone.locator("article figure[id] img").first.tap()
    expect(phone.locator("dialog[open] img")).to_be_visible()
    phone.go_back()
    expect(phone.locator("dialog[open] img")).to_have_count(0)


def test_long_code_is_scrolled_by_keyboard(phone):
    code = phone.locator("article pre[data-more]:visible").first
    expect(code).to_have_attribute("data-more", "right")
    code.press("ArrowRight")
    expect(code).to_have_attribute("data-more", "left right")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_skip_link_can_be_read_once_it_has_the_focus(open_page, theme):
    page, _ = open_page(WORKSHEET, color_scheme=theme, reduced_motion="reduce")
    page.keyboard.press("Tab")
    expect(page.locator(".skip-link")).to_be_in_viewport(ratio=1)
    options = {"runOnly": ["color-contrast"], "preload": False}
    found = Axe().run(page, context=".skip-link", options=options).response
    assert found["passes"] and not found["violations"]


def test_the_text_is_in_the_books_own_fonts(phone):
    loaded = "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"
    assert {"Plex Serif", "Plex Sans", "Plex Mono"} <= set(phone.evaluate(loaded))


def ground_and_hue(page, theme):
    """Return a figure's commonest colour, and the hue of its commonest strong one."""
    page.emulate_media(color_scheme=theme)
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    image = page.locator("article figure[id] img").first
    drawn = Image.open(BytesIO(image.screenshot())).convert("RGB")
    counts = sorted(drawn.getcolors(drawn.width * drawn.height), reverse=True)
    ground, *marks = [colour for _, colour in counts]
    return ground, next(h for h, s, _ in (colorsys.rgb_to_hsv(*mark) for mark in marks) if s > 0.5)


def test_a_figure_in_the_dark_keeps_its_hues_and_loses_its_white(phone):
    _, in_the_light = ground_and_hue(phone, "light")
    ground, in_the_dark = ground_and_hue(phone, "dark")
    assert f"rgb{ground}" == phone.evaluate("getComputedStyle(document.body).backgroundColor")
    assert in_the_dark == pytest.approx(in_the_light, abs=0.02)


@pytest.mark.parametrize("where", [{}, {"site": f"{HTML.as_uri()}/"}], ids=["server", "disk"])
def test_the_button_and_the_links_in_the_text_save_the_notebook(open_page, where):
    page, faults = open_page(WORKSHEET, **where)
    name = "02-toy-regression-exercises.ipynb"
    for link in (page.get_by_role("link", name=n).first for n in ("Notebook", "download this")):
        with page.expect_download(timeout=20_000) as saving:
            link.click()
        assert saving.value.suggested_filename == name
        assert saving.value.path().read_bytes() == (HTML / "notebooks" / name).read_bytes()
    assert not faults
