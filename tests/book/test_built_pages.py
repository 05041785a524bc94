"""What can be read off the built pages, without a browser."""

import math
import re
from base64 import b64decode
from functools import cache
from io import BytesIO
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tooling.pages import HTML, all_pages

PATHS = [f"{page.parent.name}/{page.stem}.html" for page in all_pages()]
each_page = pytest.mark.parametrize("path", PATHS)
pytestmark = pytest.mark.skipif(not HTML.exists(), reason="run `make book` first")


@cache
def parsed(file):
    return BeautifulSoup(file.read_text(encoding="utf-8"), "html.parser")


@cache
def anchors(file):
    return {tag["id"] for tag in parsed(file).select("[id]")}


def pixels_across(file, image):
    embedded = image["src"].partition("base64,")[2]
    return Image.open(
        BytesIO(b64decode(embedded)) if embedded else file.parent / image["src"]
    ).width


def shown_width(image):
    """An image that states no width is shown pixel for pixel."""
    stated = re.search(r'(?:width="|"width: )(\d+)', str(image))
    return int(stated[1]) if stated else math.inf


@each_page
def test_no_internal_link_is_broken(path):
    file = HTML / path
    for link in parsed(file).select("a[href]"):
        url = urlsplit(link["href"])
        if url.scheme:
            assert "example." not in url.netloc and "executablebooks" not in url.path, link
            continue
        target = (file.parent / unquote(url.path)).resolve() if url.path else file
        assert target.is_file(), link
        assert not url.fragment or unquote(url.fragment) in anchors(target), link


@each_page
def test_figures_have_real_alt_text_and_are_sharp_and_the_page_is_light(path):
    file = HTML / path
    images = parsed(file).select("article img")
    for image in images:
        assert len(image.get("alt", "").split()) >= 5, image.get("alt")
    files = [file.parent / image["src"] for image in images if not image["src"].startswith("data:")]
    assert sum(part.stat().st_size for part in [file, *files]) < 2_000_000
    assert not [
        image["alt"] for image in images if pixels_across(file, image) < 2 * shown_width(image)
    ], "These figures would be blurred on a dense screen"


@each_page
def test_code_is_at_most_80_columns(path):
    """The browser sees whether it fits in our font. This leaves it room in any other."""
    blocks = parsed(HTML / path).select("article pre:not(.cell_output pre)")
    assert not [line for block in blocks for line in block.text.splitlines() if len(line) > 80]


@each_page
def test_the_page_has_the_licence_and_the_mark(path):
    page = parsed(HTML / path)
    assert "CC BY 4.0" in page.select_one("footer.bd-footer-content").text
    assert (HTML / path).parent.joinpath(page.select_one("link[rel=icon]")["href"]).is_file()


def test_every_entry_of_the_reference_links_to_its_source():
    entries = parsed(HTML / "chapters" / "reference.html").select("dl.function > dt, dl.class > dt")
    assert entries and all(entry.select("a[href*='_modules/']") for entry in entries)
