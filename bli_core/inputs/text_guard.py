"""The apostrophe that stops a spreadsheet from evaluating a word in a CSV or TSV file."""

import re

# Formulas, and numbers that would be rewritten (007, 1e5, 1/2, 1.50), unlike 2024.
# Leading apostrophes are part of the pattern, so that the guard can always be taken off again.
_AT_RISK = re.compile(
    r"'*(?:[=+\-@\t\r].+|(?!(?:0|[1-9]\d{0,10})\Z)\.?\d[\d.,:/%eE+\-]*)", re.DOTALL | re.ASCII
)


def guarded(word: str) -> str:
    """The word as it is written to a text table."""
    return f"'{word}" if _AT_RISK.fullmatch(word) else word


def unguarded(cell: str) -> str:
    """The word that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _AT_RISK.fullmatch(cell[1:]) else cell
