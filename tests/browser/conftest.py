import os
from contextlib import ExitStack

import pytest
from driver import CHROMIUM, PATIENCE, launch, server
from playwright.sync_api import sync_playwright

# Without a GPU, drawing a spinner takes the CPU from the work that it waits for.
NO_SPINNING = """addEventListener("DOMContentLoaded", () => document.head.insertAdjacentHTML(
    "beforeend", "<style>*, ::before, ::after { animation-iteration-count: 1 !important }</style>"
))"""


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        advice = "No Chromium: install it (apt-get install chromium), or set BLI_CHROMIUM to one."
        (pytest.fail if os.environ.get("BLI_REQUIRE_BROWSER") else pytest.skip)(advice)
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def served(browser, home):
    """The address and the process of one server that the tests share."""
    with server(home) as started:
        yield started


@pytest.fixture(scope="session")
def app(served):
    return served[0]


@pytest.fixture(scope="session")
def requested():
    """The addresses that pages have asked for."""
    return []


@pytest.fixture(autouse=True)
def no_other_host(requested):
    requested.clear()
    yield
    assert not [url for url in requested if url.startswith("http") and "//127.0.0.1" not in url]


def new_context(browser, requested):
    context = browser.new_context(viewport={"width": 1500, "height": 950})
    context.set_default_timeout(PATIENCE)
    context.add_init_script(NO_SPINNING)
    context.on("request", lambda request: requested.append(request.url))
    return context


@pytest.fixture
def new_page(browser, requested):
    """Opens a page in a browser of its own."""
    with ExitStack() as contexts:
        yield lambda: contexts.enter_context(new_context(browser, requested)).new_page()


@pytest.fixture(scope="session")
def warm_context(browser, requested):
    """Its first tab keeps the site's process alive, and with it Streamlit's compiled JavaScript."""
    with new_context(browser, requested) as context:
        tab = context.new_page()
        tab.route("**", lambda route: route.fulfill(body="Kept open", content_type="text/html"))
        tab.goto("http://127.0.0.1/")
        yield context


@pytest.fixture
def page(warm_context):
    """A new tab without cookies. It loads the app in about half the time of a `new_page`."""
    yield warm_context.new_page()
    for tab in warm_context.pages[1:]:
        tab.close()
    warm_context.clear_cookies()
