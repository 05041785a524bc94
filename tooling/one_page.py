"""Join the built pages into one, for printing.

Sphinx's own single-page builder repeats ids from page to page, and so misdirects links.
"""

import posixpath
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from tooling.pages import table_of_contents


def parse(site: Path, name: str) -> Any:
    return BeautifulSoup((site / f"{name}.html").read_text(encoding="utf-8"), "html.parser")


def article(site: Path, name: str) -> Any:
    """Return a page's text, with its ids made unique and its links pointed at those ids."""
    body = parse(site, name).select_one("article.bd-article")
    for tag in body.select("[id]"):
        tag["id"] = f"{name}.html:{tag['id']}"
    for link in body.select("a[href]"):
        if not (url := urlsplit(link["href"])).scheme:
            page = posixpath.join(posixpath.dirname(name), url.path) if url.path else f"{name}.html"
            link["href"] = f"#{posixpath.normpath(page)}:{url.fragment}"
    body["id"] = f"{name}.html:"
    return body


def one_page(site: Path) -> str:
    """Return the whole book as HTML that belongs beside the front page."""
    front, parts = table_of_contents()
    # Only a page with mathematics loads MathJax.
    names = [name for part in parts.values() for name in part]
    book = next(page for name in names if (page := parse(site, name)).select(".math"))
    book.title.string = parse(site, front).h1.contents[0].text
    contents = book.new_tag("article", attrs={"class": "bd-article contents-page"})
    contents.append(book.new_tag("h1", string="Contents"))
    articles = {name: article(site, name) for name in names}
    for caption, part in parts.items():
        contents.append(book.new_tag("p", string=caption))
        for name in part:
            title = articles[name].h1.get_text().removesuffix("#")
            contents.append(book.new_tag("a", href=f"#{name}.html:", string=title))
    book.body.clear()
    book.body.extend([article(site, front), contents, *articles.values()])
    book.body["class"] = "bd-content whole-book"
    return str(book)
