"""A real server on loopback, and what a person does in a browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
BLI = [sys.executable, "-c", "import sys; from bli_app.cli import main; sys.exit(main())"]
CHROMIUM = os.environ.get("BLI_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
    "--process-per-site",
]
SHARED = (*BLI, "app", "--shared", "--port")
PATIENCE = int(os.environ.get("BLI_PATIENCE_MS", 90_000))
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server(home, command=(*BLI, "app", "--port"), env=None, cwd=ROOT):
    """Yields the address and the process. The port is added to the end of `command`."""
    port = free_port()
    variables = {"BLI_HOME": str(home), "STREAMLIT_SERVER_HEADLESS": "true", **(env or {})}
    process = subprocess.Popen([*command, str(port)], cwd=cwd, env=os.environ | variables)
    url = f"http://127.0.0.1:{port}"
    try:
        for _ in range(2400):
            assert process.poll() is None, "The server stopped."
            with suppress(OSError), urllib.request.urlopen(f"{url}/_stcore/health", timeout=5):
                break
            time.sleep(0.025)
        yield url, process
    finally:
        process.kill()
        process.wait()


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)


def settle(page):
    """Wait until nothing runs, loads or is stale, and fail on an exception in the page."""
    page.wait_for_function(
        """() => {
            const busy = document.querySelector(
                '[data-stale="true"], [data-testid="stSkeleton"], [data-testid="stProgress"]');
            const idle = document.querySelector('[data-test-script-state="notRunning"]');
            const drawn = document.querySelector('[data-testid="stSidebar"]');
            window.quietFor = idle && drawn && !busy ? (window.quietFor || 0) + 1 : 0;
            if (window.quietFor < 6) return false;
            window.quietFor = 0;
            return true;
        }""",
        polling=50,
        timeout=PATIENCE,
    )
    assert page.get_by_test_id("stException").count() == 0


def visit(page, url):
    page.goto(url)
    settle(page)


def go_to(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name, visible=True).first.click()
    settle(page)


def widget(page, key):
    return page.locator(f".st-key-{key}")


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def type_into(page, key, text):
    field = widget(page, key).locator("input")
    field.fill(str(text))
    field.press("Enter")
    settle(page)


def pick(page, key, option):
    pick_in(page, widget(page, key).locator("input"), option)


def pick_in(page, field, option, exact=True):
    offered = page.get_by_role("option", name=option, exact=exact).first
    # A menu closes when the page scrolls or shifts under it, as it may just after the click.
    for patience in (2000, 4000, 8000, None):
        field.click()
        field.fill(option)
        try:
            offered.click(timeout=patience)
            break
        except PlaywrightTimeout:
            if patience is None:
                raise
    settle(page)


def selected_word(page):
    return page.evaluate("new URLSearchParams(location.search).get('word')")


def traces(page, key):
    """The traces that a chart has drawn, with typed arrays as lists."""
    plot = widget(page, key).locator(".js-plotly-plot")
    plot.locator(".main-svg").first.wait_for()
    return plot.evaluate(
        """plot => plot._fullData.map(t => ({
            name: t.name, type: t.type, x: Array.from(t.x || []), y: Array.from(t.y || []),
            text: typeof t.text === "string" ? [t.text] : Array.from(t.text || [])}))"""
    )


def point_on_screen(page, key, x, y):
    plot = widget(page, key).locator(".js-plotly-plot")
    plot.scroll_into_view_if_needed()
    return plot.evaluate(
        """(plot, [x, y]) => {
            const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
            return [box.left + xaxis._offset + xaxis.d2p(x),
                    box.top + yaxis._offset + yaxis.d2p(y)];
        }""",
        [x, y],
    )


def click_point(page, key, x, y):
    """Click the point of a chart at these data coordinates."""
    left, top = point_on_screen(page, key, x, y)
    # In one jump: Plotly clicks what it last hovered over, which could be a point on the way.
    page.mouse.move(left, top)
    page.mouse.move(left, top, steps=3)
    widget(page, key).locator(".hovertext").first.wait_for(state="attached")
    page.mouse.click(left, top)
    settle(page)


def download(page, key):
    """The bytes that a download button gives."""
    with page.expect_download() as started:
        widget(page, key).get_by_role("button").click()
    return Path(started.value.path()).read_bytes()


@contextmanager
def workers_paused(process):
    """So that a job cannot end before it is cancelled."""
    workers = psutil.Process(process.pid).children()
    for worker in workers:
        worker.suspend()
    try:
        yield
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()
