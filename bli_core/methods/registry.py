"""Every method, described without importing it. The command line and the app are built on this."""

from collections.abc import Mapping

from bli_core.errors import InputError
from bli_core.methods.description import Method, Option, Size, Value
from bli_core.methods.goat_paper import entries as goat_paper
from bli_core.methods.retrieval_paper import entries as retrieval_paper
from bli_core.methods.tempered.entries import TEMPERED

# The most words a side that are coupled beside the seeds, and the most steps.
GROMOV_PRESETS = {"fast": (2000, 30), "paper": (20_000, 300)}


def _gromov_seconds(size: Size, options: Mapping[str, Value]) -> float:
    most_words, _ = GROMOV_PRESETS[str(options["preset"])]
    words = min(most_words, size.words - size.seeds if size.words > size.seeds else size.words)
    # About 15 steps, each of two dense products and Sinkhorn rounds, in float64 on one core.
    return 2 + 15 * (words**3 / 2.5e10 + words**2 / 5e6)


GROMOV = Method(
    "gromov",
    "Gromov-Wasserstein",
    "Couples frequent words so that their cosines are kept, then fits a rotation to the coupling.",
    "Alvarez-Melis and Jaakkola, EMNLP 2018",
    "bli_core.methods.gromov:gromov",
    _gromov_seconds,
    (Option("preset", "fast", "fast couples 2,000 words, paper 20,000", tuple(GROMOV_PRESETS)),),
)

METHODS = {
    method.name: method
    for method in (*goat_paper.METHODS, *retrieval_paper.METHODS, GROMOV, TEMPERED)
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]
