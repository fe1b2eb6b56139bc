"""What the judge said of the runs behind a score, in words for its table."""

from collections.abc import Iterable, Mapping

from bli_core.evaluation.report import COLLAPSE_MEANING, COLLAPSED

# The heading of the column. It is empty beside sound runs, and absent if all are.
ALIGNMENT = "Alignment"
NOT_JUDGED = "not judged"
_MEANINGS = {
    COLLAPSED: COLLAPSE_MEANING,
    NOT_JUDGED: "The row was saved before runs were checked for collapse.",
}


def verdict(collapsed: Iterable[bool | None]) -> str:
    """Of the runs that one number sums up. None stands for a row that was saved without one.

    >>> [verdict(each) for each in ([False], [True], [True, False], [None, False])]
    ['', 'collapsed', 'collapsed in 1 of 2', 'not judged']
    """
    runs = list(collapsed)
    if count := sum(map(bool, runs)):
        return COLLAPSED if count == len(runs) else f"{COLLAPSED} in {count} of {len(runs)}"
    return NOT_JUDGED if None in runs else ""


def meanings(verdicts: Iterable[str]) -> list[str]:
    """A sentence on each kind of verdict among these."""
    said = " ".join(verdicts)
    return [f"{kind.capitalize()}: {text}" for kind, text in _MEANINGS.items() if kind in said]


def by_column(remarks: Mapping[str, str]) -> str:
    """The remarks on a row's columns as one cell, which names them unless all have the same.

    >>> by_column({"Procrustes": "collapsed", "SGM": "collapsed", "GOAT": ""})
    'collapsed (Procrustes, SGM)'
    """
    kinds = dict.fromkeys(remarks.values())
    if len(kinds) < 2:
        return next(iter(kinds), "")
    return "; ".join(
        f"{kind} ({', '.join(name for name in remarks if remarks[name] == kind)})"
        for kind in filter(None, kinds)
    )
