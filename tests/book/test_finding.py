"""A reader can find things in the built book."""

from functools import cache

import pytest
from bs4 import BeautifulSoup

from tooling import pages
from tooling.pages import HTML

WORKSHEETS = sorted(page.stem for page in (pages.ROOT / "exercises").glob("*.md"))
pytestmark = pytest.mark.skipif(not HTML.exists(), reason="run `make book` first")


@cache
def parsed(name):
    return BeautifulSoup((HTML / name).read_text(encoding="utf-8"), "html.parser")


def test_each_worksheet_sits_under_its_chapter():
    sidebar = parsed("chapters/glossary.html").select_one("nav.bd-links")
    for name in WORKSHEETS:
        chapter = sidebar.select_one(f"a[href='{name}.html']")
        assert chapter.text.startswith(f"{int(name[:2])}. ")
        assert chapter.parent.select(f"a[href='../exercises/{name}.html']"), name
    following = parsed("chapters/09-cross-validation.html").select_one("a.right-next")
    assert following["href"] == "../exercises/09-cross-validation.html"
