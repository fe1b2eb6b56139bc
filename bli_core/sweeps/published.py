"""The values that the two papers print."""

import csv
from functools import cache

from bli_core.inputs.bundled import DATA
from bli_core.sweeps.presets import Preset

FOLDER = DATA / "experiments"
_FILES = ("paper_results.csv", "retrieval_table_3.csv")
# How the files spell a run on MUSE's whole training dictionary.
_WHOLE_DICTIONARY = "5000"


@cache
def _values() -> dict[tuple[str, ...], float]:
    values: dict[tuple[str, ...], float] = {}
    for name in _FILES:
        _, *lines = csv.reader((FOLDER / name).read_text(encoding="utf-8").splitlines())
        values |= {tuple(line[:-1]): float(line[-1]) for line in lines}
    return values


def published(
    preset: Preset, codes: tuple[str, str], seeds: int | None, printed: tuple[str, str]
) -> float | None:
    """A value that depends on no seeds, as isomorphism, is printed for one direction only."""
    places = (
        (*codes, _WHOLE_DICTIONARY if seeds is None else str(seeds)),
        (*codes, ""),
        (*reversed(codes), ""),
    )
    keys = ((preset.paper, table, *place, *printed) for table in preset.tables for place in places)
    return next((_values()[key] for key in keys if key in _values()), None)
