"""Find numbers in a page's prose that its outputs do not support.

A number is supported if its own section prints something that rounds to it, or has it in its code,
or if any output of the page shows the very same digits. A number that the page does not compute is
declared in its section, with the reason: ``<!-- given: 370.26, 320.45 (published) -->``.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from nbformat import NotebookNode

from tooling.pages import has_tag

NUMBER = re.compile(
    r"(?<![\w.])([-−]?)(\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d*\.?\d+)(e[-+]?\d+)?(%?)"
)
GIVEN = re.compile(r"<!--\s*given:([^(]*)\(.+?\)\s*-->", re.DOTALL)
MATHS = re.compile(r"(?<!\\)\$\$.+?\$\$|(?<!\\)\$.+?(?<!\\)\$", re.DOTALL)
NOT_RESULTS = re.compile(
    "|".join(
        [
            r"^```[a-z]+\n(?s:.*?)^```$",  # code that is only shown
            r"<!--(?s:.*?)-->",
            r"`[^`\n]+`",  # code, and the targets of roles
            r"\]\([^)]*\)|<https?:[^>]*>",  # addresses
            r"^\(.*\)=$|^\s*:[\w-]+:.*$|^[`:]{3,}\{(?!admonition|dropdown).*$",  # labels, options
            r"^\s*(?:\*\*)?\d+\.(?:\*\*)?\s",  # numbered lists and questions
            r"\b(?i:chapters?|sections?|figures?|exercises?|problems?|questions?|steps?|scenarios?)"
            r"\s\d[\d.]*(?:(?:,\s|\sand\s|\sto\s)\d[\d.]*)*",
            r"\b0[-–]1\b|(?<!\d)\.632\+?|\b1-NN",  # names
        ]
    ),
    re.MULTILINE,
)


@dataclass
class Section:
    prose: str = ""
    printed: set[Decimal] = field(default_factory=set)
    coded: set[Decimal] = field(default_factory=set)


def unsupported_numbers(page: NotebookNode, outputs: list[str]) -> list[str]:
    """Return each unsupported number in its context, given the text output of each code cell."""
    sections = _sections(page, outputs)
    anywhere = {value for section in sections for value in section.printed}
    found = []
    for section in sections:
        given = _values(" ".join(GIVEN.findall(section.prose)))
        for match in _claims(section.prose):
            if not _is_supported(match, section.printed, anywhere | section.coded | given):
                context = match.string[max(match.start() - 40, 0) : match.end() + 20]
                found.append(f"{match[0]} in '{' '.join(context.split())}'")
    return found


def _sections(page: NotebookNode, outputs: list[str]) -> list[Section]:
    sections, remaining = [Section()], iter(outputs)
    for cell in page.cells:
        if cell.cell_type != "code":
            first, *rest = re.split(r"^(?=## )", cell.source, flags=re.MULTILINE)
            sections[-1].prose += f"\n\n{first}"
            sections += map(Section, rest)
            continue
        output, options = next(remaining), cell.metadata.get("mystnb", {})
        if not has_tag(cell, "remove-cell"):  # a reader must be able to see the evidence
            sections[-1].printed |= _values(output)
        # A slider's caption is prose too, although it is written in the code.
        texts = re.compile(r'\b(?:caption|alt)=\(?((?:\s*"[^"]*")+)')
        sections[-1].coded |= _values(re.sub(r"(?<=\d)_(?=\d)", "", texts.sub("", cell.source)))
        captions = (
            options.get("figure", {}).get("caption", ""),
            options.get("image", {}).get("alt", ""),
        )
        sections[-1].prose += "\n\n".join(["", *captions, *texts.findall(cell.source)])
    return sections


def _claims(prose: str) -> Iterator[re.Match[str]]:
    text = NOT_RESULTS.sub(" ", prose)
    yield from NUMBER.finditer(MATHS.sub(" ", text))
    for formula in MATHS.findall(text):  # where small whole numbers are algebra, not results
        matches = NUMBER.finditer(
            formula.replace("{,}", ",").replace("\\%", "%").replace("-", "- ")
        )
        yield from (match for match in matches if "." in match[2] or len(match[2]) > 2)


def _value(match: re.Match[str]) -> Decimal:
    return Decimal(("-" if match[1] else "") + match[2].replace(",", "") + (match[3] or ""))


def _values(text: str) -> set[Decimal]:
    return set(map(_value, NUMBER.finditer(re.sub(r"<Figure size.*?>", "", text))))


def _is_supported(claim: re.Match[str], roundable: set[Decimal], exact: set[Decimal]) -> bool:
    value = _value(claim)
    half_step = Decimal(1).scaleb(int(value.as_tuple().exponent)) / 2
    return any(
        abs((source if claim[1] else abs(source)) * scale - value) <= slack
        for sources, slack in ((roundable, half_step), (exact, Decimal(0)))
        for source in sources
        for scale in ((1, 100) if claim[4] else (1,))
    )
