from functools import partial

import pytest

from tooling.browser import MISSING, chromium, find_chromium, serving, visit
from tooling.pages import HTML


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip(MISSING)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def open_page(browser):
    """Open a page of the built book, from a server or, given `site`, from there."""
    if not HTML.exists():
        pytest.skip("run `make book` first")
    with serving(HTML) as served:
        yield lambda path, site=served, **options: visit(browser, site, path, **options)


@pytest.fixture(scope="module")
def from_disk(open_page):
    return partial(open_page, site=f"{HTML.as_uri()}/")
