"""Join the built pages into one, in the order and the form of a printed book.

Sphinx's own single-page builder repeats ids from page to page, and so misdirects links.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader

from tooling.page_references import add_page_references, page_of, turn_to

TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).with_name("paper")), autoescape=True)
INDEX = "chapters/book-index"
SCREEN_ONLY = (
    "script, style, .headerlink, .on-screen, .toctree-wrapper, .index-letters, .viewcode-link, "
    ".slider .control, .slider .frame:not(.printed), .tag_hide-input:has(img) > details"
)


@dataclass
class Division:
    """A line of the contents, and a bookmark."""

    kind: str  # part, chapter, section, worksheet, exercise, solutions or solution
    title: str
    anchor: str
    children: list["Division"] = field(default_factory=list)
    number: str = ""
    html: Any = field(default="", repr=False)

    @property
    def label(self) -> str:
        return f"{self.number}. {self.title}" if self.number else self.title


def walk(divisions: list[Division]) -> Iterator[Division]:
    for division in divisions:
        yield division
        yield from walk(division.children)


def parse(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def anchor(page: str, fragment: str = "") -> str:
    """Return an id that is unique in the book, and that a PDF keeps as it is."""
    return re.sub(r"[^\w.-]", "-", f"{page}--{fragment}", flags=re.ASCII)


def article(page: Any, name: str) -> Any:
    """Return a page's text, with its ids made unique and its links pointed at those ids."""
    body = page.select_one("article.bd-article")
    for tag in body.select(SCREEN_ONLY):
        tag.extract()
    for fold in body.select("details"):
        fold["open"] = ""
    for tag in body.select("[id]"):
        tag["id"] = anchor(name, tag["id"])
    for link in body.select("a[href]"):
        if not (url := urlsplit(link["href"])).scheme:
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), url.path))
            target = path.removesuffix(".html") if url.path else name
            link["href"] = f"#{anchor(target, unquote(url.fragment))}"
    body["id"] = anchor(name)
    return body


def sections(body: Any, kind: str) -> list[Division]:
    return [Division(kind, title.text, title.parent["id"]) for title in body.select("section > h2")]


def kicker(words: str) -> Any:
    """Return the small line above a title."""
    return parse(f'<span class="kicker">{words} </span>')


def chapter(body: Any) -> Division:
    number = ""
    if shown := body.h1.select_one(".section-number"):
        number = shown.extract().text.strip(". ")
    found = Division("chapter", body.h1.text, body["id"], sections(body, "section"), number, body)
    if number:
        body.h1.insert(0, kicker(f"Chapter {number}"))
    return found


def worksheet(body: Any, of: Division) -> tuple[Division, Division]:
    """Return a chapter's worksheet, and the solutions that have been taken out of it."""
    body["class"].append("worksheet")
    body.h1.string = of.title
    body.h1.insert(0, kicker(f"Worksheet {of.number}"))
    exercises = sections(body, "exercise")
    problems = Division("worksheet", f"Worksheet {of.number}", body["id"], exercises, html=body)
    solutions = Division("solutions", of.title, f"solutions-{of.number}", number=of.number)
    for exercise in exercises:
        section = body.find(id=exercise.anchor)
        title = exercise.title.replace("Exercise", "Solution", 1)
        working = section.select_one("details.solution").extract().div
        solution = Division("solution", title, f"{exercise.anchor}-solution", html=working)
        solutions.children.append(solution)
        working["class"] = "working"
        working.insert(0, turn_to("Exercise", exercise.anchor))
        section.h2.insert_after(turn_to("Solution", solution.anchor))
    return problems, solutions


def divide(bodies: dict[str, Any], front: str, parts: dict[str, list[str]]) -> list[Division]:
    """Return the preface, the parts, the solutions and the index."""
    bodies[front].h1.string = "Preface"
    book, solutions = [chapter(bodies[front])], Division("part", "Solutions", "solutions")
    for place, (caption, names) in enumerate(parts.items(), start=1):
        book.append(part := Division("part", caption, f"part-{place}"))
        for name in names:
            if name.startswith("exercises/"):
                problems, answers = worksheet(bodies[name], of=part.children[-1])
                part.children[-1].children.append(problems)
                solutions.children.append(answers)
            elif name != INDEX:
                part.children.append(chapter(bodies[name]))
    return [*book, solutions, Division("chapter", "Index", anchor(INDEX), html=bodies[INDEX])]


def one_page(site: Path, front: str, parts: dict[str, list[str]]) -> tuple[str, list[Division]]:
    """Return the whole book as HTML that belongs beside the front page, and its divisions."""
    names = [front, *(name for part in parts.values() for name in part)]
    pages = {name: parse((site / f"{name}.html").read_text(encoding="utf-8")) for name in names}
    # Only a page with mathematics loads MathJax.
    head = next(page.head for page in pages.values() if page.select_one(".math"))
    bodies = {name: article(page, name) for name, page in pages.items()}
    add_page_references(list(bodies.values()), bodies[INDEX])
    book = divide(bodies, front, parts)
    html = TEMPLATES.get_template("book.html").render(
        book=book,
        page_of=page_of,
        title=pages[front].select_one(".book-title").text.strip(),
        licence=pages[front].select_one(".licence").text,
        stylesheets=head.select("link[rel=stylesheet]"),
        mathjax=[script for script in head.select("script") if "mathjax" in str(script).lower()],
    )
    return html, book
