"""A Sphinx extension that links each `hp.name` in the prose to its entry in the reference."""

import re
from typing import Any

from docutils import nodes
from sphinx import addnodes

# A link cannot stand in another link, or in the title of a fold, which is a button.
UNLINKED = (nodes.reference, addnodes.pending_xref, nodes.title, nodes.rubric)


def may_hold_a_link(node: Any) -> bool:
    return node is None or (not isinstance(node, UNLINKED) and may_hold_a_link(node.parent))


def link(app: Any, document: Any) -> None:
    for code in list(document.findall(nodes.literal)):
        if (name := re.match(r"hp\.(\w+)", code.astext())) and may_hold_a_link(code):
            target = {"refdomain": "py", "reftype": "obj", "reftarget": f"helpers.{name[1]}"}
            reference = addnodes.pending_xref("", code.deepcopy(), refwarn=True, **target)
            reference.source, reference.line = code.source, code.line
            code.parent.replace(code, reference)


def setup(app: Any) -> dict[str, bool]:
    app.connect("doctree-read", link)
    return {"parallel_read_safe": True}
