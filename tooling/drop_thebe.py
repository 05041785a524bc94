"""A Sphinx extension that drops Thebe's scripts, which are unused here and raise an error."""

from typing import Any


def drop(app: Any, name: str, template: str, context: dict[str, Any], document: Any) -> None:
    scripts = context["script_files"]
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename} {s.attributes}"]


def setup(app: Any) -> dict[str, bool]:
    app.connect("html-page-context", drop)
    return {"parallel_read_safe": True}
