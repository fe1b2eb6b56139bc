"""How long a person waits in a real browser: `python -m benchmarks.browser`.

A redraw lasts from the press of the mouse to the last change in any chart. Each is set beside that
of an empty Streamlit rerun in the same browser: the floor.
"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

driver = import_module("tests.browser.driver")

REPEATS = 4
Action = Callable[[Page, int], None]
_WATCH = """() => {
    window.pressed = window.changed = 0;
    document.addEventListener("pointerdown", () => { window.pressed = performance.now(); }, true);
    new MutationObserver(changes => {
        if (changes.some(change => change.target.closest?.(".js-plotly-plot")))
            window.changed = performance.now();
    }).observe(document.body, {childList: true, subtree: true});
}"""
_ONE_SLIDER = """import plotly.graph_objects as go
import streamlit as st
st.sidebar.text("floor")
st.plotly_chart(go.Figure(go.Bar(y=[1, st.slider("y", key="y")])))
"""


def select_word(page: Page, turn: int) -> None:
    driver.widget(page, f"suggestion-{(turn + 1) % 4}").get_by_role("button").click()


def slide(key: str) -> Action:
    def action(page: Page, turn: int) -> None:
        slider = driver.widget(page, key)
        track, thumb = slider.bounding_box(), slider.get_by_role("slider").bounding_box()
        page.mouse.click(
            track["x"] + track["width"] * (0.7 - 0.17 * turn), thumb["y"] + thumb["height"] / 2
        )

    return action


def switch(*labels: str) -> Action:
    return lambda page, turn: page.get_by_role("radio", name=labels[turn % len(labels)]).click()


CASES: dict[str, tuple[str, Action]] = {
    "Spaces: another word": ("spaces", select_word),
    "Spaces: another method": ("spaces", switch("SGM", "Procrustes", "GOAT")),
    "Spaces: alignment slider": ("spaces", slide("aligned")),
    "Neighbourhood: another word": ("spaces?scope=Around+one+word", select_word),
    "Player: another step": ("trajectories?view=Player", slide("step")),
    "Player: another word": ("trajectories?view=Player", select_word),
    "Asymmetry: another word": ("asymmetry", select_word),
    "Asymmetry: λ slider": ("asymmetry?asymmetry=Reranking", slide("lambda")),
    "Errors: another word": ("errors?errors=One+word", select_word),
    "Learn: seeds slider": ("learn?chapter=Seeds", slide("tour_seeds")),
    "Learn: sharpness slider": ("learn?chapter=Steps", slide("tour_sharpness")),
    "Playground: regularisation": ("trajectories?view=Playground", slide("toy_regularisation")),
}


def redraw_seconds(page: Page, url: str, action: Action) -> list[float]:
    driver.visit(page, url)
    page.evaluate(_WATCH)
    times = []
    for turn in range(REPEATS):
        page.wait_for_timeout(500)
        action(page, turn)
        page.wait_for_function("changed > pressed && performance.now() - changed > 700")
        times.append(page.evaluate("changed - pressed") / 1000)
    return times


def launch_seconds(browser: Browser, home: str) -> float:
    page = browser.new_page()
    started = time.perf_counter()
    with driver.server(home) as (url, _):
        page.goto(url)
        driver.widget(page, "accuracy").locator(".bars .point").first.wait_for()
        seconds = time.perf_counter() - started
        driver.settle(page)
    page.close()
    return seconds


def main() -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home:
        browser = driver.launch(playwright)
        print(f"Launch to a result, computing it: {launch_seconds(browser, home):.1f} s")
        print(f"Launch to a result, later starts: {launch_seconds(browser, home):.1f} s")
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        Path(home, "floor.py").write_text(_ONE_SLIDER)
        command = [sys.executable, "-m", "streamlit", "run", f"{home}/floor.py", "--server.port"]
        with driver.server(home, command) as (url, _):
            floor = statistics.median(redraw_seconds(page, url, slide("y")))
        print(f"One slider and one bar chart in plain Streamlit: {floor:.2f} s")
        with driver.server(home) as (url, _):
            for name, (path, action) in CASES.items():
                times = redraw_seconds(page, f"{url}/{path}", action)
                median = statistics.median(times)
                print(f"| {name} | {median:.2f} | {max(times):.2f} | {median / floor:.1f} |")


if __name__ == "__main__":
    main()
