"""Citations and references as plain text, from the book's bibliography."""

from collections.abc import Sequence
from functools import cache

from pybtex.database import BibliographyData, Entry, parse_file
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from tooling.pages import ROOT


@cache
def read_bibliography() -> BibliographyData:
    return parse_file(ROOT / "chapters" / "references.bib", encoding="utf-8")


def cite(entries: Sequence[Entry], in_brackets: bool) -> str:
    """Write "Kuhn (2008)" or, in brackets, "(Kuhn, 2008)"."""
    works = [(_authors(entry), entry.fields["year"]) for entry in entries]
    if in_brackets:
        return f"({'; '.join(f'{authors}, {year}' for authors, year in works)})"
    return ", ".join(f"{authors} ({year})" for authors, year in works)


def references(entries: Sequence[Entry]) -> list[str]:
    return [entry.text.render_as("text") for entry in Style().format_entries(entries)]


def _authors(entry: Entry) -> str:
    people = entry.persons.get("author") or entry.persons["editor"]
    names = [" ".join(person.prelast_names + person.last_names) for person in people]
    short = f"{names[0]} et al." if len(names) > 2 or "others" in names else " and ".join(names)
    return Text.from_latex(short).render_as("text")
