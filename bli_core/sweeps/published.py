"""The values that the two papers print, and which of them cannot be what they claim."""

import csv
import math
from functools import cache

from bli_core.inputs.bundled import DATA
from bli_core.sweeps.presets import SweepPreset

FOLDER = DATA / "experiments"
_FILES = ("paper_results.csv", "retrieval_table_3.csv")
# How the files spell a run on MUSE's whole training dictionary.
_WHOLE_DICTIONARY = "5000"
OTHER_TEST_SET, FAILED_RUN = "other test set", "failed run"
OTHER_RULE, MISPRINT = "probably BRSR", "misprint"
DOUBTS = {
    OTHER_TEST_SET: "The Italian scores lie far under the French and Spanish ones, and are no "
    "shares of MUSE's 1,500 test words.",
    FAILED_RUN: "Supervised MUSE scores at most 0.07 on Japanese before reranking, where every "
    "other system scores over 20.",
    OTHER_RULE: "At k = 20, seven of the eight BRTR values are Table 1's for BRSR. At k = 15, "
    "five exceed Table 1's tuned BRTR.",
    MISPRINT: "The best single run of zh-en with 2,000 seeds is 50.8 in Table 1, not 41.8.",
}


@cache
def _values() -> dict[tuple[str, ...], float]:
    values: dict[tuple[str, ...], float] = {}
    for name in _FILES:
        _, *lines = csv.reader((FOLDER / name).read_text(encoding="utf-8").splitlines())
        values |= {tuple(line[:-1]): float(line[-1]) for line in lines}
    return values


def published(
    preset: SweepPreset, codes: tuple[str, str], seeds: int | None, printed: tuple[str, str] | None
) -> tuple[float, str]:
    """A value or NaN, and which of `DOUBTS` keeps runs from being compared with it, if one does."""
    if printed is None:
        return math.nan, ""
    # A value that depends on no seeds, as isomorphism, is printed for one direction only.
    count = _WHOLE_DICTIONARY if seeds is None else str(seeds)
    places = ((*codes, count), (*codes, ""), (*reversed(codes), ""))
    keys = ((preset.paper, table, *place, *printed) for table in preset.tables for place in places)
    value = next((_values()[key] for key in keys if key in _values()), math.nan)
    method, _, rule = printed[0].partition("+")
    if preset.paper == "goat":
        return value, MISPRINT if (method, *codes, seeds) == ("prev_best", "zh", "en", 2000) else ""
    if "it" in codes:
        return value, OTHER_TEST_SET
    if method == "muse" and "ja" in codes and seeds is None:
        return value, FAILED_RUN
    return value, OTHER_RULE if rule and "3" in preset.tables else ""
