"""The first visit to each page in Chromium, with two saved runs open, until nothing is loading."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from benchmarks.sizes.inputs import Inputs, Row, driver

PAGES = {
    "Compare": ("", {}),
    "Spaces": ("spaces", {}),
    "Spaces, around one word": ("spaces", {"scope": "Around one word"}),
    "Trajectories": ("trajectories", {}),
    "Trajectories, player": ("trajectories", {"view": "Player"}),
    "Asymmetry": ("asymmetry", {}),
    "Asymmetry, mutual pairs": ("asymmetry", {"asymmetry": "Mutual pairs"}),
    "Errors": ("errors", {}),
    "Errors, one word": ("errors", {"errors": "One word"}),
    **{name.title(): (name, {}) for name in ("learn", "build", "experiments", "data", "runs")},
}


def visit(path: str, query: dict[str, str]) -> Row:
    def prepare(inputs: Inputs) -> Callable[[], object]:
        (page, url), runs = inputs.app, {"run": inputs.saved_ids}
        return partial(driver.visit, page, f"{url}/{path}?{urlencode(query | runs, doseq=True)}")

    return prepare


ROWS = {f"Page: {name}": visit(*address) for name, address in PAGES.items()}
