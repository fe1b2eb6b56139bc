"""The sweep of the bundled pairs that the Experiments page opens on."""

from dataclasses import replace
from functools import cache

from bli_core.sweeps.grid import Grid
from bli_core.sweeps.presets import PRESETS
from bli_core.sweeps.published import FOLDER
from bli_core.sweeps.rows import Row, from_csv

PATH = FOLDER / "bundled_sweep.csv"
COMMAND = "bli sweep --preset bundled --fresh --out data/experiments/bundled_sweep.csv"
# Smaller than the presets' own, so that the whole sweep takes minutes.
CLOSED_PAIRS = 2400
OPEN_WORDS = 4000


@cache
def shipped_rows() -> list[Row]:
    return from_csv(PATH.read_bytes()) or []


def shipped_grids() -> list[Grid]:
    """A part of every preset."""
    from_english = [f"en-{code}" for code in ("de", "es", "fr", "it", "ja", "mk", "ru", "zh")]
    both_ways = [*from_english, *(f"{pair[3:]}-en" for pair in from_english)]
    single_runs = ["procrustes", "sgm", "goat"]
    closed = Grid(both_ways, [200], single_runs, vocabulary=CLOSED_PAIRS)
    curves = ["en-de", "en-es", "en-mk", "en-ru", "en-zh", "fr-it"]
    combined = ["iter-procrustes", "iter-sgm", "iter-goat", "combo-ep", "combo-eg"]
    return [
        replace(closed, pairs=curves, seeds=[25, 50, 100, 200, 500, 1000, 2000]),
        replace(closed, pairs=curves, seeds=[25, 200, 2000], methods=["tempered"]),
        replace(closed, pairs=["en-de", "en-ru"], seeds=[25, 100, 2000], methods=combined),
        closed,
        Grid(from_english, isomorphism=True),
        # Table 3's methods come first, with every table's retrievals, so that they align once.
        _of_retrieval_paper(["en-es", "en-zh"], "table-3", "table-1", "table-4", "table-5"),
        _of_retrieval_paper(["en-es", "en-zh"], "table-1", "table-4", "table-5"),
        _of_retrieval_paper(["en-fr"], "table-2"),
        _of_retrieval_paper(["en-es", "en-fr", "en-it", "en-ja", "en-zh", "es-en"], "figure-4"),
    ]


def _of_retrieval_paper(pairs: list[str], *parts: str) -> Grid:
    presets = [PRESETS[f"retrieval-{part}"] for part in parts]
    retrievals = [each for preset in presets for each in preset.retrievals]
    first = presets[0]
    return Grid(pairs, first.seeds, first.methods, retrievals, 1, "open", OPEN_WORDS)
