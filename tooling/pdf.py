"""Print the built book, and offer the PDF on its pages.

Chromium cannot cite a page by its number, so a draft is printed first, to see where things fall.
"""

import io
import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

import pikepdf
from playwright.sync_api import Page

from tooling.browser import MISSING, chromium, find_chromium, serving, visit
from tooling.one_page import INDEX, Division, anchor, one_page, walk
from tooling.pages import HTML, ROOT, table_of_contents

PDF = ROOT / "_build" / "how-good-is-my-model.pdf"
TEXT_WIDTH = 589  # pixels between the margins that paper/book.css sets
CONTENTS = Division("chapter", "Contents", "contents")
CHAPTER_HEADS = {
    "chapter": "{0.label}",
    "worksheet": "{0.title}",
    "solutions": "Solutions to worksheet {0.number}",
}
# What follows which tag of a page. A phone's top bar has no room, so the foot has a link too.
OFFERS = {
    '<div class="article-header-buttons">': (
        '<a href="{}" class="btn btn-sm d-none d-sm-flex" title="The whole book, as a PDF">'
        '<span class="btn__icon-container"><i class="fas fa-book"></i></span>'
        '<span class="btn__text-container">PDF</span></a>'
    ),
    '<div class="footer-item">': '<p><a href="{}">The whole book, as a PDF</a></p>',
}

PageNumbers = dict[str, int]  # by anchor


def print_pages(page: Page, *, draft: bool = False) -> pikepdf.Pdf:
    """Print the book. A draft has the same layout, but is spared its pictures and its tags."""
    page.evaluate("draft => document.body.classList.toggle('draft', draft)", draft)
    printed = page.pdf(prefer_css_page_size=True, print_background=True, tagged=not draft)
    return pikepdf.open(io.BytesIO(printed))


def page_numbers(pdf: pikepdf.Pdf) -> PageNumbers:
    """Return the page of everything that is linked to."""
    numbers = {page.obj.objgen: number for number, page in enumerate(pdf.pages, start=1)}
    return {name[1:]: numbers[place[0].objgen] for name, place in pdf.Root.Dests.items()}


def running_heads(book: list[Division], pages: PageNumbers, count: int) -> str:
    """Return CSS that names each page's chapter, and the last section to have begun in it."""
    heads, chapter = [("", "")] * count, ""
    divisions = list(walk([CONTENTS, *book]))
    for division in divisions:
        if division.kind in CHAPTER_HEADS:
            chapter = CHAPTER_HEADS[division.kind].format(division)
        first = pages[division.anchor] - 1
        section = "" if division.kind in CHAPTER_HEADS else division.title
        heads[first:] = [(chapter, section)] * (count - first)
    for division in divisions:
        if division.kind in ("part", "chapter", "worksheet"):  # these open a page, with their title
            heads[pages[division.anchor] - 1] = ("", "")
    left, right = zip(*heads, strict=True)
    return counter_style("chapter-head", left) + counter_style("section-head", right)


def counter_style(name: str, symbols: Iterable[str]) -> str:
    quoted = " ".join(json.dumps(symbol, ensure_ascii=False) for symbol in symbols)
    return f"@counter-style {name} {{ system: cyclic; symbols: {quoted} }}"


def bookmark(division: Division, pdf: pikepdf.Pdf) -> pikepdf.OutlineItem:
    place = pikepdf.Array(pdf.Root.Dests[f"/{division.anchor}"].as_list())
    item = pikepdf.OutlineItem(division.label, place)
    item.children.extend(bookmark(child, pdf) for child in division.children)
    item.is_closed = division.kind != "part"
    return item


def print_book(page: Page, book: list[Division], path: Path) -> None:
    page.emulate_media(media="print")
    page.evaluate("shrinkWhatIsWide()")
    if clipped := page.evaluate("clipped()"):
        sys.exit("These would be clipped:\n" + "\n".join(clipped))
    draft = print_pages(page, draft=True)
    pages = page_numbers(draft)
    page.evaluate("pages => writePageNumbers(pages)", pages)
    page.add_style_tag(content=running_heads(book, pages, len(draft.pages)))
    pdf = print_pages(page)
    # The index may shrink, as it drops repeated numbers. Nothing cites the pages of its entries.
    cited = {
        name: at for name, at in page_numbers(pdf).items() if anchor(INDEX, "term") not in name
    }
    if moved := [name for name, at in cited.items() if at != pages[name]]:
        sys.exit(f"Writing the page numbers moved these to other pages: {moved}")
    with pdf.open_outline() as outline:
        outline.root.extend(bookmark(division, pdf) for division in [CONTENTS, *book])
    pdf.Root.PageMode = pikepdf.Name.UseOutlines
    pdf.save(path, object_stream_mode=pikepdf.ObjectStreamMode.generate)


def offer(pdf: Path, site: Path) -> None:
    """Link every page to the PDF. The next build rewrites the pages, and so drops the links."""
    for path in site.rglob("*.html"):
        address = "../" * (len(path.relative_to(site).parts) - 1) + pdf.name
        html = path.read_text(encoding="utf-8")
        for tag, link in OFFERS.items():
            if (offered := tag + link.format(address)) not in html:
                html = html.replace(tag, offered, 1)
        path.write_text(html, encoding="utf-8")
    shutil.copyfile(pdf, site / pdf.name)


def main() -> None:
    if not find_chromium():
        sys.exit(MISSING)
    html, book = one_page(HTML, *table_of_contents())
    whole = HTML / "chapters" / "whole-book.html"
    whole.write_text(html, encoding="utf-8")
    with serving(HTML) as site, chromium() as browser:
        viewport = {"width": TEXT_WIDTH, "height": 1000}
        try:
            page, faults = visit(browser, site, f"chapters/{whole.name}", viewport=viewport)
        finally:
            whole.unlink()
        if faults:
            sys.exit("The joined book " + ", and ".join(faults))
        print_book(page, book, PDF)
    offer(PDF, HTML)
    print(f"Wrote {PDF.relative_to(ROOT)}, and linked the pages to a copy")


if __name__ == "__main__":
    main()
