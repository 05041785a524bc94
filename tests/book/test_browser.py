"""Every page of the built book, as a reader meets it."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tooling import pages

PATHS = [f"{page.parent.name}/{page.stem}.html" for page in pages.all_pages()]
LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")
PHONE, TABLET, DESK = 390, 768, 1280
CONTRAST = ["color-contrast", "link-in-text-block"]
# Thousands of code tokens share a few colours, and each costs axe a millisecond in each theme.
ONE_TOKEN_OF_EACH_KIND = """() => {
    const seen = new Set();
    for (const token of document.querySelectorAll('.highlight pre > span')) {
        const block = token.closest('.highlight').parentElement;
        const kind = [token.className, block.className, block.parentElement.className].join();
        if (seen.has(kind)) token.remove();
        else if (token.textContent.trim().length > 1) seen.add(kind);
    }
}"""


def check_mathematics(page):
    assert page.locator("article .math:not(:has(mjx-container))").all_inner_texts() == []
    assert page.locator("mjx-merror, mjx-mtext[style*='red']").count() == 0


def check_sliders(page):
    for slider in page.locator("figure.slider").all():
        control, shown = slider.locator("[type=range], :checked"), slider.locator(".frame:visible")
        control.press("Home")
        first = shown.locator("img").get_attribute("src")
        control.press("ArrowRight")
        assert shown.locator("img").get_attribute("src") != first
        value = shown.get_attribute("data-value")
        if control.get_attribute("type") == "range":
            assert value == control.get_attribute("aria-valuetext")
            assert not value[0].isalpha() or value == "inf", "Named settings should be a choice"
        else:
            assert value == control.locator("..").inner_text().strip()


def check_accessibility(page, **options):
    # Preloading fetches the stylesheets again, at the wrong address, for rules that we do not use.
    options |= {"resultTypes": ["violations", "incomplete"], "preload": False}
    found = Axe().run(page, options=options).response
    grave = [rule for rule in found["violations"] if rule["impact"] in ("serious", "critical")]
    assert not grave, [(rule["id"], [n["html"][:150] for n in rule["nodes"][:3]]) for rule in grave]
    # axe takes text in the very colour of its background to be hidden on purpose.
    doubts = [node for rule in found["incomplete"] for node in rule["nodes"]]
    assert not [node["html"][:150] for node in doubts if "equalRatio" in str(node["any"])]


def check_layout(page):
    faults = []
    for width in (PHONE, TABLET, DESK):
        page.set_viewport_size({"width": width, "height": 740})
        found = page.evaluate(LAYOUT_FAULTS, {"codeMustFit": width == DESK})
        faults += [f"At {width} px, {fault}" for fault in found]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("path", PATHS)
def test_page_in_the_browser(path, open_page):
    """One visit serves every check, as loading and typesetting take most of the time."""
    page, faults = open_page(path, reduced_motion="reduce")
    with page.context:
        page.add_style_tag(content="* { transition: none !important; animation: none !important }")
        page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        check_mathematics(page)
        check_sliders(page)
        check_accessibility(page, rules={rule: {"enabled": False} for rule in CONTRAST})
        check_layout(page)
        page.evaluate(ONE_TOKEN_OF_EACH_KIND)
        check_accessibility(page, runOnly=CONTRAST)
        page.emulate_media(color_scheme="dark")
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        check_accessibility(page, runOnly=CONTRAST)
    assert not faults


def test_search_finds_nested_cross_validation(open_page):
    page, faults = open_page("search.html?q=nested+cross-validation")
    expect(page.locator("#search-results a[href*='11-tuning']").first).to_be_visible(timeout=60_000)
    assert not faults
