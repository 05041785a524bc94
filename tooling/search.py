"""A Sphinx extension that leads Sphinx's search to sections.

Index entries make a place a candidate for each of its names. `scorer.js` ranks the candidates,
from a list of the places that only the search page loads. That list is a script, as a page that is
opened from disk may not fetch anything.
"""

import json
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

from sphinx import addnodes

from tooling.places import CLOSING, Place, all_places, plain
from tooling.terms import concepts, helper_names, r_functions, topics

# The score of a place when the query is one of its names.
EXPLAINED, CODE, IN_GLOSSARY, ALSO_EXPLAINED, BOLD, NAMED = 100, 80, 75, 60, 50, 40
PLACES_SCRIPT = "search-places.js"


def spellings(name: str) -> set[str]:
    """Return the ways in which a name gets typed. Sphinx matches an entry letter for letter."""
    american = re.sub(r"(?<=\w{4})is(?=ed\b|ation)", "iz", name).replace("bour", "bor")
    found = {name, american, name.replace("²", "2"), name.replace("'s", "")}
    found |= {re.sub(r"\bCp\b", "C_p", name), name.replace("5x2", "5×2")}  # as they are typeset
    found |= {"".join(form.rsplit("-", 1)) for form in found}  # "tradeoff"
    found |= {form.replace(" ", "") for form in found if form.count(" ") == 1}  # "logloss"
    return found | {form.replace("-", " ") for form in found}


@cache
def names(env: Any) -> dict[Place, dict[str, int]]:
    """Return the names of each place, with their scores."""
    found: dict[Place, dict[str, int]] = defaultdict(dict)

    def give(place: Place, score: int, *given: str) -> None:
        for form in sorted(form for name in given if name for form in spellings(name)):
            found[place][form] = max(score, found[place].get(form, 0))

    for place in all_places(env):
        if place.kind == "section" and not place.heading.startswith((*CLOSING, "Exercises:")):
            give(place, NAMED, *topics(place))
            give(place, BOLD, *place.bold)
            give(place, ALSO_EXPLAINED, place.heading)
        if exercise := re.match(r"Exercise ([\d.]+)", place.heading):
            give(place, EXPLAINED, exercise[0], f"Ex {exercise[1]}", exercise[1])
        if place.chapter and place is env.metadata[place.page]["places"][0]:
            give(place, EXPLAINED, f"Chapter {place.chapter}")
    for term in concepts(env):
        assert term.entry
        give(term.entry, IN_GLOSSARY, term.name, *term.synonyms)
        for rank, place in enumerate(term.places):
            give(place, ALSO_EXPLAINED if rank else EXPLAINED, term.name, *term.synonyms)
    for term in helper_names(env) + r_functions(env):
        give(term.places[0], CODE, term.name, *term.synonyms)
        for place in term.places[1:]:
            give(place, NAMED, term.name)
    return found


def add_entries(app: Any, document: Any, page: str) -> None:
    # Sphinx's search of the text skips numbers, so a word such as ".632+" needs its own entry.
    entries = [
        ("single", entry.replace(";", ""), place.anchor, "main", None)
        for place in app.env.metadata[page]["places"]
        for name in names(app.env)[place]
        for entry in (name, *re.findall(r"\S*\d\S*", name))
    ]
    document += addnodes.index(entries=entries)


def record(env: Any, place: Place) -> dict[str, Any]:
    page_title = plain(env.titles[place.page])
    title = f"{place.chapter}. {page_title}" if place.chapter else page_title
    return {
        "anchor": f"#{place.anchor}",
        "title": title if place.heading == page_title else f"{title} › {place.heading}",
        "names": names(env)[place],
        "prose": place.prose,
        "otherWords": " ".join(sorted(place.words - set(re.findall(r"\w+", place.prose.lower())))),
    }


def write_places(app: Any, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        pages = defaultdict(list)
        for place in all_places(app.env):
            pages[place.page].append(record(app.env, place))
        script = f"const PLACES = {json.dumps(pages, ensure_ascii=False)};"
        (Path(app.outdir) / "_static" / PLACES_SCRIPT).write_text(script, encoding="utf-8")


def load_places(app: Any, page: str, template: str, context: Any, document: Any) -> None:
    if page == "search":
        app.add_js_file(PLACES_SCRIPT)


def configure(app: Any, config: Any) -> None:
    config.html_search_scorer = str(Path(__file__).with_name("scorer.js"))
    config.html_show_search_summary = False  # Sphinx would quote raw LaTeX, and solutions
    config.html_use_index = False  # book_index.py writes the index


def setup(app: Any) -> dict[str, bool]:
    app.setup_extension("tooling.places")
    app.connect("config-inited", configure)
    app.connect("env-updated", lambda app, env: names.cache_clear())
    app.connect("doctree-resolved", add_entries)
    app.connect("html-page-context", load_places)
    app.connect("build-finished", write_places)
    return {"parallel_read_safe": True}
