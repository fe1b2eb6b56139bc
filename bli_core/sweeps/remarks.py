"""What a table says beside a score whose runs collapsed."""

from collections.abc import Iterable

from bli_core.evaluation.report import COLLAPSE_MEANING, COLLAPSED

# The heading of the column, which a table has only if some run is remarked on.
ALIGNMENT = "Alignment"
NOT_CHECKED = "not checked"
_MEANINGS = {
    COLLAPSED: COLLAPSE_MEANING,
    NOT_CHECKED: "The row was saved before runs were checked for collapse.",
}


def collapse_remark(collapsed: Iterable[bool | None]) -> str:
    """Of the runs that one number sums up. None stands for a row that was saved unchecked.

    >>> [collapse_remark(each) for each in ([False], [True], [True, False], [None, False])]
    ['', 'collapsed', 'collapsed in 1 of 2', 'not checked']
    """
    runs = list(collapsed)
    if count := sum(map(bool, runs)):
        return COLLAPSED if count == len(runs) else f"{COLLAPSED} in {count} of {len(runs)}"
    return NOT_CHECKED if None in runs else ""


def meanings(remarks: Iterable[str]) -> list[str]:
    """A sentence on each kind of remark among these."""
    said = " ".join(remarks)
    return [f"{kind.capitalize()}: {text}" for kind, text in _MEANINGS.items() if kind in said]
