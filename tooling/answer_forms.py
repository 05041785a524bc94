"""A Sphinx extension that turns questions and exercises into forms of native controls."""

import json
import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.util.docutils import SphinxDirective

from helpers.checks import Choice, Value
from helpers.checks.marking import checks_of
from tooling.mark_schemes import choice_scheme, value_scheme
from tooling.questions import Question
from tooling.worksheets import PRECISION

CHECKED = re.compile(r'hp\.check\(\s*"((\d+)\.\w+)"')
NOTEBOOK = '<a class="notebook-download">download this worksheet</a>'
SET_UP = '<a href="../chapters/index.html#running-it">run it</a>'
HOW_TO_ANSWER = (
    '<p class="on-screen">Where the answer is a choice or some numbers, give it here and the page '
    f"will mark it. {PRECISION} To work with code, {NOTEBOOK} as a notebook and {SET_UP}.</p>"
)
NEEDS_NOTEBOOK = f'<p class="on-screen aside">This needs Python: {NOTEBOOK} and {SET_UP}.</p>'

Content = Iterable[str | nodes.Node]  # HTML, and the page's own text


def html(content: Content) -> list[nodes.Node]:
    return [x if isinstance(x, nodes.Node) else nodes.raw("", x, format="html") for x in content]


def form(name: str, prompt: Content, controls: Content, scheme: Any, after: Content = ()) -> Any:
    """Lay out a form. `name` is unique in the page."""
    opening = (
        f'<form class="practice" id="{name}" autocomplete="off" '
        f'data-scheme="{escape(json.dumps(scheme, allow_nan=False))}">'
        f'<fieldset aria-labelledby="{name}-prompt"><div class="prompt" id="{name}-prompt">'
    )
    marking = (
        f'</fieldset><button aria-describedby="{name}-prompt">Check</button>'
        '<div class="verdict" role="status"></div>'
    )
    parts = [opening, *prompt, "</div>", *controls, marking, *after, "</form>"]
    return nodes.container("", *html(parts))


def choices(kind: str, labels: Mapping[str, nodes.inline]) -> Content:
    for value, label in labels.items():
        yield f'<label class="option"><input type="{kind}" name="choice" value="{escape(value)}">'
        yield from (label, "</label>")


class QuestionDirective(SphinxDirective):
    has_content = True

    def run(self) -> list[nodes.Node]:
        question = Question.parse("\n".join(self.content))
        labels = {option.letter: self.inline(option.label) for option in question.options}
        answers: list[Any] = ['<details class="answer"><summary>Answer</summary>']
        for option in question.options:
            answers += [f'<p data-option="{option.letter}">', self.inline(option.ruling), " "]
            answers += [self.inline(option.why, classes=["why"]), "</p>"]
        stem = nodes.container()
        lines = f"**Question.** {question.stem}".splitlines()
        self.state.nested_parse(StringList(lines), self.content_offset, stem)
        faults = {option.letter: None if option.is_right else "" for option in question.options}
        name = f"question-{self.env.new_serialno('question') + 1}"
        controls = choices("radio", labels)
        return [form(name, stem.children, controls, {"faults": faults}, [*answers, "</details>"])]

    def inline(self, text: str, **attributes: Any) -> nodes.inline:
        return nodes.inline("", "", *self.state.inline_text(text, self.lineno)[0], **attributes)


def listed_options(starter: nodes.Element, options: list[str]) -> dict[str, Any]:
    """Take the lettered list above a starter out of the page, to label the options."""
    above = starter.parent.children[: starter.parent.index(starter)]
    for listing in reversed([node for node in above if isinstance(node, nodes.bullet_list)]):
        items: list[Any] = listing.children
        if [item.astext().partition(".")[0] for item in items] == options:
            starter.parent.remove(listing)
            labels = [nodes.inline("", "", *item[0].children) for item in items]
            return dict(zip(options, labels, strict=True))
    return {option: nodes.inline("", option) for option in options}


def exercise_form(exercise: str, check: Choice | Value, starter: nodes.Element) -> Any:
    name, prompt = f"answer-{exercise.replace('.', '-')}", f"<b>Your answer to {exercise}.</b>"
    if isinstance(check, Value):
        boxes = [
            f'<label class="number"><span>{escape(part)}</span><input name="number"></label>'
            for part in check.parts
        ]
        return form(name, [prompt], boxes, value_scheme(check))
    several = isinstance(check.right, set)
    labels = listed_options(starter, list(map(str, check.options)))
    controls = choices("checkbox" if several else "radio", labels)
    advice = " Choose all that apply." if several else " Choose one."
    return form(name, [prompt + advice], controls, choice_scheme(check))


def add_forms(app: Any, document: nodes.document) -> None:
    if not app.env.docname.startswith("exercises/"):
        return
    cells = [node for node in document.findall(nodes.container) if "cell" in node["classes"]]
    cells[0].parent.insert(cells[0].parent.index(cells[0]), html([HOW_TO_ANSWER]))
    for starter in (cell for cell in cells if "tag_remove-output" in cell["classes"]):
        found = CHECKED.search(starter.astext())
        check = checks_of(int(found[2]))[found[1]] if found else None
        if found and isinstance(check, Choice | Value):
            starter.parent.replace(starter, exercise_form(found[1], check, starter))
        else:
            starter.parent.insert(starter.parent.index(starter) + 1, html([NEEDS_NOTEBOOK]))


def setup(app: Any) -> dict[str, bool]:
    app.add_directive("question", QuestionDirective)
    app.connect("doctree-read", add_forms)
    return {"parallel_read_safe": True}
