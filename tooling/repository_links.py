"""A Sphinx extension that links to the repository only where the build knows its address."""

import os
from typing import Any


def add_links(app: Any, config: Any) -> None:
    url = os.environ.get("BOOK_REPOSITORY_URL", "")
    config.html_theme_options.update(
        repository_url=url,
        repository_branch="main",
        use_repository_button=bool(url),
        use_issues_button=bool(url),
    )


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", add_links)
    return {"parallel_read_safe": True}
