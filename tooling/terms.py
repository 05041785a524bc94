"""What a reader may look up, and where: the glossary's terms, the `hp` names and R's functions."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from tooling.places import Place, all_places

R_TO_PYTHON = "chapters/r-to-python"
# What is called, what a package holds, or a name that stands alone.
R_FUNCTION = re.compile(r"(?:\w+::)?[\w.]+(?=\()|\w+::[\w.]+|^\"?[\w.]+\"?$", re.MULTILINE)


@dataclass(frozen=True)
class Term:
    name: str
    synonyms: tuple[str, ...]
    places: tuple[Place, ...]  # the first is where it is explained
    entry: Place | None = None  # in the glossary


def key(name: str) -> str:
    """Return what the forms of a name share: "The Wald interval." and "Wald intervals"."""
    words = re.findall(r"[\w+]+", name.lower().replace("'s", ""))
    return " ".join(word.removesuffix("s") for word in words).removeprefix("the ")


def topics(place: Place) -> list[str]:
    """Return a section's words in bold, its heading, and each subject that the heading lists."""
    return [
        *place.bold,
        place.heading,
        *re.split(r"[:,?()] ?(?:and |or )?| and | or ", place.heading),
    ]


def concepts(env: Any) -> list[Term]:
    """Return the glossary's terms, with the sections that they link to and those that name them."""
    places = all_places(env)
    at = {(place.page, place.anchor): place for place in places}
    naming = defaultdict(list)
    for place in places:
        if place.chapter or place.heading.startswith("Exercise "):
            for topic in topics(place):
                naming[key(topic)].append(place)

    def linked(entry: Place) -> list[Place]:
        # A link that leads nowhere is left for MyST to report.
        slugs = [env.metadata[page].get("myst_slugs", {}).get(slug) for page, slug in entry.links]
        return [at[page, s[1]] for (page, _), s in zip(entry.links, slugs, strict=True) if s]

    entries, terms = [place for place in places if place.kind == "glossary"], []
    for entry in entries:
        # "Target of an interval" keeps its sections from "Target".
        senses = [other for other in entries if other.heading.startswith(f"{entry.heading} of ")]
        taken = [place for sense in senses for place in linked(sense)]
        named = [place for name in (entry.heading, *entry.italic) for place in naming[key(name)]]
        others = [place for place in places if place in named and place not in taken]
        found = tuple(dict.fromkeys(linked(entry) + others))
        terms.append(Term(entry.heading, entry.italic, found, entry))
    return terms


def helper_names(env: Any) -> list[Term]:
    """Return each entry of the reference, with the first section whose prose names it."""
    places, terms = all_places(env), []
    for entry in places:
        if entry.kind == "reference":
            name = re.compile(rf"{re.escape(entry.heading)}\b")
            uses = [place for place in places if place.chapter and any(map(name.match, place.code))]
            synonyms = (entry.heading.removeprefix("hp."), entry.anchor)
            terms.append(Term(entry.heading, synonyms, (entry, *uses[:1])))
    return terms


def r_functions(env: Any) -> list[Term]:
    """Return the functions in the first column of the tables of "From R to Python"."""
    sections, spellings = defaultdict(list), defaultdict(list)
    for place in env.metadata[R_TO_PYTHON]["places"]:
        for written in R_FUNCTION.findall("\n".join(place.row_code)):
            name = written.rpartition("::")[2]
            sections[name].append(place)
            spellings[name].append(written)
    return [
        Term(name, tuple(spellings[name]), tuple(dict.fromkeys(places)))
        for name, places in sections.items()
    ]
