"""A Sphinx extension for what the book's look needs beyond its stylesheets and templates."""

import re
import shutil
from pathlib import Path
from typing import Any

import fontpkg

# The names that _static/type.css asks for.
FONTS = {
    "serif": ("IBM Plex Serif", 400, "normal"),
    "serif-italic": ("IBM Plex Serif", 400, "italic"),
    "serif-bold": ("IBM Plex Serif", 600, "normal"),
    "sans": ("IBM Plex Sans", 400, "normal"),
    "mono": ("IBM Plex Mono", 400, "normal"),
}


def copy_fonts(app: Any) -> None:
    folder = Path(app.outdir) / "_static" / "fonts"
    folder.mkdir(parents=True, exist_ok=True)
    for name, (family, weight, style) in FONTS.items():
        font = fontpkg.path(family, weight=weight, style=style)
        shutil.copyfile(font, folder / f"{name}.ttf")
    shutil.copyfile(font.parents[1] / "LICENSE", folder / "LICENSE")  # one for all of Plex


def order_stylesheets(app: Any, config: Any) -> None:
    """Let paper have the last word. Jupyter Book lists the files as the disk happens to."""
    config.html_css_files.sort(key=lambda name: (name.startswith("print"), name))


def tidied(contents: str) -> str:
    """Let the chapters' numbers hang beside their titles, and name the theme's nameless folds."""
    contents = re.sub(r">(\d+\. )", r'><span class="chapter-number">\1</span>', contents)
    return contents.replace("<summary>", '<summary aria-label="Exercises">')


def tidy_contents(
    app: Any, name: str, template: str, context: dict[str, Any], document: Any
) -> None:
    generate = context["generate_toctree_html"]
    context["generate_toctree_html"] = lambda **options: tidied(str(generate(**options)))


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", order_stylesheets)
    app.connect("builder-inited", copy_fonts)
    app.connect("html-page-context", tidy_contents, priority=600)  # after the theme
    return {"parallel_read_safe": True}
