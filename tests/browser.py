"""Real Chromium against one real `callboard` process, shared by the whole run."""

import os
import shutil

import pytest

from tests.process import Callboard

_QUIET = [
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--disable-background-networking",
]
# While a test has the server down, the browser itself reports each failed connection.
_SERVER_DOWN = ("ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "htmx:sendError", "htmx:afterRequest")
# With no graphics card WebGL is drawn in software, which only the tests of the 3D view pay for.
_NO_WEBGL = """{
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? getContext.call(this, kind) : null;
    };
}"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with Callboard(tmp_path_factory.mktemp("site")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop while it is open, so it is closed after each module."""
    from playwright.sync_api import expect, sync_playwright

    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    path = os.environ.get("CALLBOARD_TEST_CHROMIUM") or next(found, None)
    if not path:
        pytest.skip("no Chromium on PATH; install it, or set CALLBOARD_TEST_CHROMIUM")
    expect.set_options(timeout=20_000)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


@pytest.fixture
def open_page(browser, site):
    """`open_page(path)` opens a tab. A console error or a foreign request fails the test."""
    contexts, problems = [], []

    def open_page(path, server=site, webgl=False, **options):
        first = server.process

        def heard(message):
            restarted = server.process is not first or first.poll() is not None
            expected = restarted and any(sign in message.text for sign in _SERVER_DOWN)
            if message.type == "error" and not expected:
                problems.append(f"{message.text} ({message.location.get('url')})")

        def requested(request):
            if not request.url.removeprefix("blob:").startswith((server.url + "/", "data:")):
                problems.append(f"a request left for {request.url}")

        options = {"viewport": {"width": 1440, "height": 900}, "base_url": server.url} | options
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        if not webgl:
            page.add_init_script(_NO_WEBGL)
        page.on("console", heard)
        page.on("request", requested)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
