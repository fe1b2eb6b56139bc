"""What the Errors page's tabs share: the kinds of error, and each test word's under a run."""

import pandas as pd

from bli_app.server.memo import memoised
from bli_core import Run
from bli_core.analysis.error_kinds import HUB_WORDS, NEAR_RANK, Kind, error_kinds
from bli_core.analysis.gold_ranks import UNLISTED, gold_ranks, listed_ranks

KIND_NAMES = {
    Kind.RIGHT: "Right",
    Kind.LISTED: "Another listed translation",
    Kind.VARIANT: "Spelling or inflection",
    Kind.TAKEN: "Taken by another word",
    Kind.NEAR: "Near miss",
    Kind.HUB: "Hub",
    Kind.FAR: "Far miss",
}
KIND_RULES = {
    Kind.RIGHT: "The answer is a gold translation.",
    Kind.LISTED: "The dictionary lists the answer too, but this protocol counts only the gold.",
    Kind.VARIANT: "The answer and the gold differ only in case, accents, punctuation or ending.",
    Kind.TAKEN: "The gold is nearer in the fitted space, but was matched to another word.",
    Kind.NEAR: f"The gold is among the first {NEAR_RANK} candidates.",
    Kind.HUB: f"At least {HUB_WORDS} test words got this same answer.",
    Kind.FAR: f"The gold is not among the first {NEAR_RANK} candidates, and no other kind fits.",
}
ALL = "All"

kinds_of = memoised(error_kinds)


@memoised
def verdict_table(run: Run) -> pd.DataFrame:
    """In a large space, a gold rank beyond the run's own candidates is left empty."""
    ranks = gold_ranks(run) if run.space.small else listed_ranks(run)
    gold_rank = pd.Series(ranks, dtype="Int64").mask(ranks == UNLISTED)
    return pd.DataFrame({"Gold rank": gold_rank, "Kind": pd.Series(kinds_of(run)).map(KIND_NAMES)})
