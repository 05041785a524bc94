"""Open a built book in headless Chromium, served on loopback and cut off from everything else."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = "Chromium was not found: install it, or set CHROMIUM to its path."
QUIET = ["--disable-background-networking", "--disable-component-update"]
TYPESET = "async () => { await window.MathJax?.startup?.promise; await document.fonts.ready }"


def find_chromium() -> str | None:
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments: Any) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Serve a folder, and yield its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)


def visit(browser: Browser, site: str, path: str, **options: Any) -> tuple[Page, list[str]]:
    """Return a page once its mathematics is typeset, and a list of what goes wrong on it."""
    page, faults = browser.new_page(**options), []
    page.set_default_timeout(120_000)

    def refuse(route: Any) -> None:
        faults.append(f"asks for {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(site), refuse)
    page.on("response", lambda reply: None if reply.ok else faults.append(f"lacks {reply.url}"))
    page.on("pageerror", lambda error: faults.append(f"raises {error}"))
    page.goto(site + path)
    page.evaluate(TYPESET)
    return page, faults
