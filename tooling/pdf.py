"""Print the built book, with every answer unfolded."""

import sys

from playwright.sync_api import Page

from tooling.browser import MISSING, chromium, find_chromium, serving, visit
from tooling.one_page import one_page
from tooling.pages import HTML, ROOT

PDF = ROOT / "_build" / "how-good-is-my-model.pdf"
TEXT_WIDTH = 680  # pixels between the margins of an A4 page
MARGINS = {"top": "18mm", "bottom": "18mm", "left": "15mm", "right": "15mm"}
FOOTER = '<p style="font-size:9px;width:100%;text-align:center" class="pageNumber"></p>'
UNFOLD = """() => {
    document.querySelectorAll('details').forEach(fold => fold.open = true);
}"""
# Code wraps, by the print stylesheet. Tables and formulas cannot, so they shrink to fit.
SHRINK = """() => document.querySelectorAll('article :is(table, div.math)').forEach(item => {
    const room = item.parentElement.clientWidth;
    if (item.scrollWidth > room) item.style.zoom = 0.98 * room / item.scrollWidth;
})"""
CLIPPED = """() => [...document.querySelectorAll('article :is(pre, table, img, mjx-math)')]
    .filter(item => item.getBoundingClientRect().right > innerWidth + 1
        || item.matches('pre') && item.scrollWidth > item.clientWidth + 1)
    .map(item => item.outerHTML.slice(0, 200))"""


def lay_out_for_print(page: Page) -> None:
    page.emulate_media(media="print")
    page.evaluate(UNFOLD)
    page.evaluate(SHRINK)
    if clipped := page.evaluate(CLIPPED):
        sys.exit("These would be clipped:\n" + "\n".join(clipped))


def main() -> None:
    if not find_chromium():
        sys.exit(MISSING)
    whole = HTML / "chapters" / "whole-book.html"
    whole.write_text(one_page(HTML), encoding="utf-8")
    with serving(HTML) as site, chromium() as browser:
        viewport = {"width": TEXT_WIDTH, "height": 1000}
        page, _ = visit(browser, site, f"chapters/{whole.name}", viewport=viewport)
        whole.unlink()
        lay_out_for_print(page)
        page.pdf(
            path=PDF,
            format="A4",
            margin=MARGINS,  # type: ignore[arg-type]
            print_background=True,
            display_header_footer=True,
            header_template="<p></p>",
            footer_template=FOOTER,
            outline=True,
            tagged=True,
        )
    print(f"Wrote {PDF.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
