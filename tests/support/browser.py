"""A real Chromium, and pages in it that report whatever they should not have done."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    names = [os.environ["CHROMIUM"]] if os.environ.get("CHROMIUM") else NAMES
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        give_up = pytest.fail if os.environ.get("REQUIRE_EVERYTHING") else pytest.skip
        give_up(f"No {' or '.join(names)} was found. Install Chromium, or set CHROMIUM to it.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, *allowed, **options):
    """A page that fails the test on an error, a dialog, or a request outside `allowed`.

    Such a request is stopped before it is sent.
    """
    problems = []

    def is_outside(url):
        return not url.startswith((*allowed, "blob:", "data:"))

    def stop(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    with browser.new_context(**options) as context:
        context.set_default_timeout(20_000)
        context.route(is_outside, stop)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("dialog", lambda dialog: (problems.append("dialog"), dialog.dismiss()))
        # A breach of the page's policy is a console error.
        page.on("console", lambda it: it.type == "error" and problems.append(it.text))
        page.problems = problems
        yield page
    assert problems == []


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(directory):
    """The address at which a directory's files are served on loopback."""
    handler = partial(_QuietFiles, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
