"""From two languages and a few known pairs to a lexicon, in one call."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bli_core.errors import InputError
from bli_core.evaluation.protocols import check_counts
from bli_core.evaluation.run import Settings
from bli_core.inputs.bundled import bundled_languages, bundled_partners
from bli_core.inputs.dictionary import Columns, Dictionary, Pair
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.inputs.sources import load_dictionary, load_vectors
from bli_core.inputs.vectors import Vectors
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import rank_translations
from bli_core.lexicon.seeds import seed_rows, word_pairs
from bli_core.progress import Progress, silent


def induce(
    source: Vectors | Path | str,
    target: Vectors | Path | str,
    dictionary: Dictionary | Path | str | Iterable[Pair] | None = None,
    method: Settings | str = "tempered",
    *,
    seeds: int | None = None,
    vocabulary: int = DEFAULT_WORDS,
    spellings: bool = True,
    columns: Columns | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Lexicon:
    """Translate the first `vocabulary` words of `source`, or raise `AlignmentFailed`.

    Every pair of `dictionary` is a seed, or its first `seeds` one-to-one pairs. Without one, two
    bundled languages use their bundled dictionary, and others start from nothing. With
    `spellings`, identically spelled words join the seeds if those alone fail.

    >>> lexicon = induce("es", "pt", seeds=25, vocabulary=2000)
    >>> lexicon.translations("ciudad")[0].target
    'cidade'
    """
    settings = (Settings(method) if isinstance(method, str) else method).settled()
    check_counts(None, vocabulary)
    # A file that happens to be named en.vec is not the bundled language.
    bundled = all(
        isinstance(side, str) and side in bundled_languages() for side in (source, target)
    )
    source, target = (
        load_vectors(side, max_words=vocabulary, progress=progress).most_frequent(vocabulary)
        for side in (source, target)
    )
    if dictionary is None and not (bundled and target.name in bundled_partners(source.name)):
        if seeds:
            raise InputError(f"{seeds:,} seeds were asked for, but no dictionary was given.")
        dictionary = ()
    if not isinstance(dictionary, Dictionary | Path | str | None):
        dictionary = Dictionary("the list", tuple((left, right) for left, right in dictionary))
    known = load_dictionary(dictionary, source, target, columns=columns, encoding=encoding)
    rows, notes = seed_rows(known, source, target, seeds)
    ranking = rank_translations(source, target, rows, settings, spellings, progress)
    read = [f"{side.name}: {note}" for side in (source, target) for note in side.notes]
    ranking = replace(ranking, notes=(*read, *notes, *ranking.notes))
    # A person's own list stays whole, with the pairs that have no vectors.
    whole = seeds is None and dictionary is not None
    listed = known.pairs if whole else word_pairs(rows, source, target)
    return Lexicon(source, target, ranking, (Decision("seeds", listed),))
