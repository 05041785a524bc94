"""A Sphinx extension that notes what each place in the book says, for the search and the index.

A place is a section, an entry of the glossary, or an entry of the `helpers` reference.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from docutils import nodes
from sphinx import addnodes

from tooling import citations

GLOSSARY = "chapters/glossary"
CLOSING = ("Recap", "Questions")  # they repeat what other sections explain
PLACES = (nodes.section, nodes.definition_list_item, addnodes.desc)


@dataclass(frozen=True, eq=False)
class Place:
    page: str
    anchor: str
    kind: str  # "section", "glossary" or "reference"
    heading: str
    prose: str  # fit to be quoted: no code, mathematics or answers
    words: frozenset[str]  # all of them, with those of code and of folded text
    bold: tuple[str, ...]
    italic: tuple[str, ...]
    code: tuple[str, ...]  # what the prose sets as code
    row_code: tuple[str, ...]  # the same, for the first column of a table
    links: tuple[tuple[str, str | None], ...]  # pages, each with a heading's slug

    @property
    def chapter(self) -> int | None:
        number = re.match(r"chapters/(\d+)-", self.page)
        return int(number[1]) if number else None


def all_places(env: Any) -> list[Place]:
    return [place for page in sorted(env.all_docs) for place in env.metadata[page]["places"]]


def plain(node: Any) -> str:
    """Return a node's text as it reads, with a gap for any formula that needs typesetting."""
    if isinstance(node, nodes.Text):
        return node.astext().replace("\n", " ").replace("’", "'")
    if isinstance(node, nodes.math_block):
        return "…"
    if isinstance(node, nodes.math):
        return "…" if re.search(r"[\\{^]", node.astext()) else node.astext().replace("_", "")
    if isinstance(node, nodes.raw):
        return ""
    if node.get("refdomain") == "math":
        return "(…)"
    if node.get("refdomain") == "cite":
        works = citations.read_bibliography().entries
        keys = [key.strip() for key in node["reftarget"].split(",")]
        return citations.cite([works[key] for key in keys if key in works], node["reftype"] == "p")
    return "".join(map(plain, node.children))


def own(place: Any, *, folded: bool = False) -> Iterator[Any]:
    """Yield the nodes of a place, but not those of the places inside it.

    Cells, questions, hints and solutions are containers, which are entered only if ``folded``.
    """
    skipped = (*PLACES, nodes.raw) if folded else (*PLACES, nodes.raw, nodes.container)
    for child in place.children:
        if not isinstance(child, skipped):
            yield child
            yield from own(child, folded=folded)


def describe(page: str, node: Any, kind: str, anchor: str, heading: str) -> Place:
    shown = [] if heading in CLOSING else list(own(node))

    def texts(node_type: Any, among: list[Any] = shown) -> tuple[str, ...]:
        return tuple(plain(child) for child in among if isinstance(child, node_type))

    first_cells = [part for row in shown if isinstance(row, nodes.row) for part in own(row[0])]
    everything = " ".join(texts(nodes.Text, list(own(node, folded=True))))
    return Place(
        page=page,
        anchor=anchor,
        kind=kind,
        heading=heading,
        prose=" ".join(texts(nodes.paragraph | nodes.math_block)),
        words=frozenset(re.findall(r"[^\W\d]\w+", everything.lower())),
        bold=texts(nodes.strong),
        italic=texts(nodes.emphasis),
        code=texts(nodes.literal),
        row_code=texts(nodes.literal, first_cells),
        links=tuple(
            (link["reftarget"], link["reftargetid"])
            for link in shown
            if isinstance(link, addnodes.pending_xref) and link["refdomain"] == "doc"
        ),
    )


def note(app: Any, document: Any) -> None:
    page, places = app.env.docname, []
    for node in document.findall(lambda node: isinstance(node, PLACES)):
        title = node[0]
        if isinstance(node, nodes.section):
            places.append(describe(page, node, "section", node["ids"][0], plain(title)))
        elif isinstance(node, addnodes.desc) and title["ids"]:
            name = title["ids"][0]
            places.append(describe(page, node, "reference", name, name.replace("helpers", "hp", 1)))
        elif page == GLOSSARY:
            title["ids"] = [nodes.make_id(f"term {plain(title).replace('+', ' plus')}")]
            places.append(describe(page, node, "glossary", title["ids"][0], plain(title)))
    # Sphinx keeps a page's metadata between builds, and drops it when the page changes.
    app.env.metadata[page]["places"] = places


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", note, priority=600)  # after the solutions are folded
    return {"parallel_read_safe": True}
