"""A Sphinx extension that gives the stylesheets their fonts and their order."""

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


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", order_stylesheets)
    app.connect("builder-inited", copy_fonts)
    return {"parallel_read_safe": True}
