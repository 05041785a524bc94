"""Give page numbers to what, on a screen, is only a link. paper/layout.js writes the digits."""

import re
from itertools import pairwise
from typing import Any

from bs4 import BeautifulSoup

HOW_TO_READ_THE_INDEX = (
    "A page in bold explains the term. The book’s helpers and R’s functions follow Z."
)
new_tag = BeautifulSoup("", "html.parser").new_tag


def page_of(target: str) -> Any:
    """Return a link that holds the room of a page number."""
    return new_tag("a", attrs={"class": "page", "href": f"#{target}"}, string="000")


def turn_to(name: str, target: str) -> Any:
    line = new_tag("p", attrs={"class": "turn-to"})
    line.extend([f"{name} on page ", page_of(target)])
    return line


def cite_pages(article: Any, places: dict[str, Any]) -> None:
    """Add a page to each link to another article, unless its words say where: "chapter 9"."""
    for link in article.select("a.internal[href]"):
        place = places.get(target := link["href"].removeprefix("#"))
        if place is None or target.startswith(article["id"]):
            continue
        if place.name == "section" or not re.search(r"\d", link.text):
            note = new_tag("span", attrs={"class": "at-page"})
            note.extend(["(p.", page_of(target), ")"])
            link.insert_after(" ", note)


def mention(term: str, section: Any) -> tuple[Any, int] | None:
    """Return the text that best explains a term in a section, and where in it the term starts."""
    whole = r"(?i)(?<!\w)" + r"\s+".join(map(re.escape, term.split()))
    stem = r"(?i)(?<!\w)" + re.escape(term.split()[0][:6])  # "Elicitation" is in bold as "elicits"
    prose = [
        text
        for text in section.find_all(string=re.compile(stem))
        if text.find_parent("section") is section
        and text.find_parent(["p", "h2", "h3"])
        and not text.find_parent(class_=["math", "solution"])
    ]
    bold = [text for text in prose if text.find_parent("strong")]
    for pattern, texts in ((whole, bold), (whole, prose), (stem, bold)):
        for text in texts:
            if found := re.search(pattern, text):
                return text, found.start()
    return None


def mark(text: Any, ids: dict[int, str]) -> None:
    """Cut a text at some offsets, and give each piece the id of its offset."""
    cuts = sorted(ids)
    spans = [new_tag("span", id=ids[a], string=text[a:b]) for a, b in pairwise([*cuts, len(text)])]
    text.replace_with(text[: cuts[0]], *spans)


def number_index(index: Any, places: dict[str, Any]) -> None:
    """A section can run over several pages, so cite the page on which the term itself stands."""
    index.p.string = HOW_TO_READ_THE_INDEX
    marks: dict[int, tuple[Any, dict[int, str]]] = {}  # made last, as a cut may split another term
    for number, link in enumerate(index.select("a.locator")):
        target, term = link["href"].removeprefix("#"), link.parent.select_one(".headword").text
        if target in places and (found := mention(term, places[target])):
            text, start = found
            _, ids = marks.setdefault(id(text), (text, {}))
            target = ids.setdefault(start, f"indexed-{number}")
        link.replace_with(page := page_of(target))
        if link.strong:
            page["class"] = "page main"
    for text, ids in marks.values():
        mark(text, ids)


def add_page_references(articles: list[Any], index: Any) -> None:
    places = {
        place["id"]: place for body in articles for place in [body, *body("section", id=True)]
    }
    number_index(index, places)
    for article in articles:
        cite_pages(article, places)
