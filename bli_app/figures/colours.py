"""The colours that every figure shares.

They come from the colour-blind-safe sets of Okabe and Ito and of Paul Tol, at a lightness
that reads on light and on dark. Text and grids are left to Streamlit's theme.
"""

from bli_core import Run, Task

RIGHT, WRONG, SEED = "#009E73", "#D55E00", "#CC79A7"
OUTCOME_COLOURS = {"right": RIGHT, "wrong": WRONG, "seed": SEED}
NEUTRAL = "#8A8A8A"
FAINT = "rgba(138, 138, 138, 0.25)"
ACCENT = "#7B68D9"
# From transparent, so that "nothing" is the page's own colour in either theme.
INTENSITY = [[0.0, "rgba(123, 104, 217, 0.04)"], [1.0, "rgba(123, 104, 217, 1)"]]

_LANGUAGE_COLOURS = ("#3A97D4", "#E69F00")
_METHOD_COLOURS = {
    "procrustes": "#999933",
    "sgm": "#AA4499",
    "goat": "#44AA99",
    "iter-procrustes": "#C9B458",
    "iter-sgm": "#CC6677",
    "iter-goat": "#228833",
    "combo-ep": "#6F63C9",
    "combo-eg": "#66B5DD",
    "gromov": "#9C7A5B",
    "muse": "#0099BB",
    "vecmap": "#4477AA",
    "rcsls": "#EE3377",
    "lnmap": "#8FAE3D",
    "l1": "#B39DDB",
    "clbli": "#CC3311",
    "tempered": "#EE7733",
}
_METHOD_SYMBOLS = {"sgm": "square", "goat": "circle"}


def method_symbol(method: str) -> str:
    return _METHOD_SYMBOLS.get(method, "diamond")


def method_colour(method: str) -> str:
    return _METHOD_COLOURS.get(method, NEUTRAL)


def run_colour(run: Run) -> str:
    return method_colour(run.settings.method)


def language_colours(task: Task) -> tuple[str, str]:
    """The source's and the target's. English is always blue, and a swap changes neither."""
    source, target = ((name != "en", name) for name in (task.source.name, task.target.name))
    first, second = _LANGUAGE_COLOURS
    return (first, second) if source <= target else (second, first)
