"""A Sphinx extension that folds each section headed "Solution", code cells and all."""

from typing import Any

from docutils import nodes
from sphinx_design.shared import create_component


def fold(app: Any, document: nodes.document) -> None:
    for section in list(document.findall(nodes.section)):
        title, *body = section.children
        if title.astext() == "Solution":
            # What {dropdown} makes. The directive itself cannot hold a code cell.
            dropdown = create_component(
                "dropdown",
                opened=False,
                type="dropdown",
                has_title=True,
                icon=None,
                chevron=None,
                container_classes=["sd-mb-3", "solution"],
                title_classes=[],
                body_classes=[],
            )
            dropdown += [nodes.rubric("", "Solution"), *body]
            section.parent.replace(section, dropdown)


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", fold, priority=400)  # before headings enter the page's contents
    return {"parallel_read_safe": True}
