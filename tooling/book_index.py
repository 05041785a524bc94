"""A Sphinx extension that writes the back-of-the-book index where `{book-index}` stands."""

import re
from itertools import groupby
from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive
from sphinx.util.nodes import make_refnode

from tooling.places import Place
from tooling.terms import Term, concepts, helper_names, key, r_functions

PAGE = "chapters/book-index"


class Placeholder(nodes.General, nodes.Element):
    """Stands for the index until every page has been read."""


class BookIndex(Directive):
    def run(self) -> list[nodes.Node]:
        return [Placeholder()]


def order(name: str) -> list[str]:
    return re.findall(r"\w+", name.lower())


def initial(name: str) -> str:
    return name[0].upper() if name[0].isalpha() else "Numbers"


def capitalised(name: str) -> str:
    return name[0].upper() + name[1:] if name[1].isalpha() else name  # but "k-NN"


def anchor(term: Term) -> str:
    assert term.entry
    return term.entry.anchor


def locator(app: Any, place: Place, main: bool = False) -> nodes.Node:
    if place.chapter:
        label = f"Chapter {place.chapter}: {place.heading}"
    elif place.kind == "reference":
        label = "Reference"
    else:
        label = place.heading
    text = (nodes.strong if main else nodes.inline)("", label.replace("'", "’"))
    link = make_refnode(app.builder, PAGE, place.page, place.anchor, text)
    link["classes"].append("locator")
    return link


def item(name: str, links: list[nodes.Node], style: Any = nodes.inline) -> nodes.list_item:
    line = nodes.paragraph("", "", style("", name.replace("'", "’"), classes=["headword"]))
    for link in links:
        line += [nodes.Text(" "), link]
    return nodes.list_item("", line)


def entry(app: Any, term: Term, style: Any = nodes.inline) -> nodes.list_item:
    links = [locator(app, place, main=place is term.places[0]) for place in term.places]
    return item(term.name, links, style)


def kinds(head: Term, terms: list[Term]) -> list[tuple[str, Term]]:
    """Return the sub-entries, such as "Nested cross-validation" under "Cross-validation"."""
    ending, found = f" {head.name.lower()}", []
    for term in terms:
        names = [name for name in (term.name, *term.synonyms) if name.lower().endswith(ending)]
        if names and term is not head:
            found.append((capitalised(names[0]), term))
    return sorted(found, key=lambda kind: order(kind[0]))


def alphabet(app: Any) -> dict[str, list[nodes.list_item]]:
    terms, items = [term for term in concepts(app.env) if term.places], {}
    for term in terms:
        items[term.name] = entry(app, term)
        items[term.name]["ids"].append(anchor(term))
        if below := [item(name, [locator(app, t.places[0])]) for name, t in kinds(term, terms)]:
            items[term.name] += nodes.bullet_list("", *below)
    for term in terms:
        # A synonym that starts as the term does would only point at its neighbour.
        apart = [
            name for name in term.synonyms if key(name).split()[0] != key(term.name).split()[0]
        ]
        for name in map(capitalised, apart):
            link = nodes.reference("", term.name, refid=anchor(term), classes=["see"])
            items.setdefault(name, item(f"{name},", [nodes.emphasis("", "see"), link]))
    letters = groupby(sorted(items, key=order), initial)
    return {letter: [items[name] for name in names] for letter, names in letters}


def write(app: Any, document: Any, page: str) -> None:
    for placeholder in list(document.findall(Placeholder)):
        groups = alphabet(app)
        for title, terms in (("Helpers", helper_names), ("R functions", r_functions)):
            ordered = sorted(terms(app.env), key=lambda term: order(term.name))
            groups[title] = [entry(app, term, nodes.literal) for term in ordered]
        jumps, sections = nodes.paragraph(classes=["index-letters"]), []
        for title, items in groups.items():
            name = nodes.make_id(f"index {title}")
            jumps += [nodes.reference("", title, refid=name), nodes.Text(" ")]
            entries = nodes.bullet_list("", *items, classes=["book-index"])
            sections.append(nodes.section("", nodes.title("", title), entries, ids=[name]))
        placeholder.replace_self([jumps, *sections])


def setup(app: Any) -> dict[str, bool]:
    app.setup_extension("tooling.places")
    app.add_directive("book-index", BookIndex)
    app.connect("env-updated", lambda app, env: [PAGE])  # any page may have changed it
    app.connect("doctree-resolved", write)
    return {"parallel_read_safe": True}
