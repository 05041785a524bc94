"""A chapter's ``{question}``: a stem, and options that are each explained."""

import re
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple, Self

OPTION = re.compile(r"\[(?P<mark>[ x])\] (?P<text>.+?)\n +- (?P<why>.+)", re.DOTALL)


class Option(NamedTuple):
    letter: str
    text: str
    why: str
    is_right: bool

    @property
    def label(self) -> str:
        return f"**{self.letter}.** {self.text}"

    @property
    def ruling(self) -> str:
        return f"**{self.letter}. {'Right' if self.is_right else 'Wrong'}.**"


@dataclass(frozen=True)
class Question:
    stem: str
    options: list[Option]

    @classmethod
    def parse(cls, source: str) -> Self:
        stem, *items = re.split(r"^- (?=\[[ x]\] )", source, flags=re.MULTILINE)
        options = []
        for letter, item in zip(ascii_lowercase, items, strict=False):
            if not (found := OPTION.fullmatch(item)):
                raise ValueError(f"This option has no explanation nested under it: {item}")
            text, why = (" ".join(found[part].split()) for part in ("text", "why"))
            options.append(Option(letter, text, why, found["mark"] == "x"))
        if len(options) < 2 or sum(option.is_right for option in options) != 1:
            raise ValueError(f"This question needs one [x] option, and some [ ] ones: {stem}")
        return cls(stem.strip(), options)

    def with_folded_answer(self) -> str:
        """Write it in MyST as an ordinary question, for where nothing can mark it."""
        options = "\n".join(f"- {option.label}" for option in self.options)
        answers = "\n\n".join(f"{option.ruling} {option.why}" for option in self.options)
        return f"**Question.** {self.stem}\n\n{options}\n\n:::{{dropdown}} Answer\n{answers}\n:::"
