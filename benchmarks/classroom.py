"""Twenty browsers on one shared server, on loopback: `python -m benchmarks.classroom`.

In each wave, every browser asks for three methods at the same moment. They fall into groups that
ask for the same, and no wave repeats another.
"""

import argparse
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from playwright.sync_api import Page, sync_playwright

from bli_app.server.tasks import EXAMPLE_METHODS

driver: Any = import_module("tests.browser.driver")
SHARED_SERVER = (sys.executable, str(driver.ROOT / "tests" / "browser" / "shared_server.py"))
WAVE_SECONDS = 240
# Each page times itself, so that asking twenty pages in turn adds nothing to their waits.
_WATCH = """([start, seeds]) => {
    window.wave = {queued: false};
    setTimeout(() => document.querySelector('.st-key-run_button button').click(),
        start - Date.now());
    const timer = setInterval(() => {
        const main = document.querySelector('[data-testid="stMain"]');
        const text = main.textContent;
        wave.queued ||= text.includes('queued behind');
        if (text.includes(` ${seeds} seeds ·`) && main.querySelector('.js-plotly-plot')) {
            wave.seconds = (Date.now() - start) / 1000;
            clearInterval(timer);
        }
    }, 200);
}"""


@contextmanager
def peak_memory(server: psutil.Process) -> Iterator[Counter[str]]:
    """The most resident bytes of the server, and of its workers together, during the block."""
    peaks: Counter[str] = Counter()
    done = threading.Event()

    def sample() -> None:
        while not done.wait(0.1):
            with suppress(psutil.NoSuchProcess):
                for name, processes in (("server", [server]), ("worker", server.children())):
                    peaks[name] = max(peaks[name], sum(p.memory_info().rss for p in processes))

    thread = threading.Thread(target=sample)
    thread.start()
    try:
        yield peaks
    finally:
        done.set()
        thread.join()


def run_wave(pages: list[Page], seeds: list[int]) -> list[dict[str, Any]]:
    """For each browser, the seconds from Run to its results, and whether it saw the queue."""
    for page, count in zip(pages, seeds, strict=True):
        driver.type_into(page, "seeds", count)
    start = 1000 * (time.time() + 2)
    for page, count in zip(pages, seeds, strict=True):
        page.evaluate(_WATCH, [start, count])
    for page in pages:
        left = max(start + 1000 * (WAVE_SECONDS - time.time()), 1)
        page.wait_for_function("wave.seconds", polling=500, timeout=left)
    for page in pages:
        driver.settle(page)
    return [page.evaluate("wave") for page in pages]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browsers", type=int, choices=range(1, 31), default=20, metavar="N")
    parser.add_argument("--groups", type=int, choices=range(1, 21), default=4, metavar="N")
    parser.add_argument("--waves", type=int, choices=range(1, 21), default=4, metavar="N")
    arguments = parser.parse_args()

    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        log = Path(folder, "jobs.log")
        serving = driver.server(Path(folder, "home"), SHARED_SERVER, {"BLI_JOB_LOG": str(log)})
        with serving as (url, process), driver.launch(playwright) as browser:
            pages = [browser.new_context().new_page() for _ in range(arguments.browsers)]
            for page in pages:
                driver.visit(page, url)
            print(
                "| Wave | Asked | Computed | Saw the queue | Wait: least, median, most | ", end=""
            )
            print("Server | Worker |\n|---|---|---|---|---|---|---|")
            for wave in range(arguments.waves):
                before = log.read_text().count("Computing")
                first = 30 + wave * arguments.groups
                seeds = [first + number % arguments.groups for number in range(len(pages))]
                with peak_memory(psutil.Process(process.pid)) as peaks:
                    seen = run_wave(pages, seeds)
                waits = [each["seconds"] for each in seen]
                cells = [
                    wave + 1,
                    len(pages) * len(EXAMPLE_METHODS),
                    log.read_text().count("Computing") - before,
                    sum(each["queued"] for each in seen),
                    f"{min(waits):.0f}, {statistics.median(waits):.0f}, {max(waits):.0f} s",
                    *(f"{peaks[name] / 1e6:,.0f} MB" for name in ("server", "worker")),
                ]
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
