"""From two languages and a few known pairs to a lexicon, in one call."""

from dataclasses import replace

from bli_core.errors import InputError
from bli_core.evaluation.protocols import SeedCount, check_counts, seed_count
from bli_core.evaluation.run import Settings, as_estimator
from bli_core.inputs.bundled import bundled_languages, bundled_targets
from bli_core.inputs.dictionary import Columns
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.lexicon.decisions import Decision
from bli_core.lexicon.entries import Lexicon
from bli_core.lexicon.ranking import rank_translations
from bli_core.lexicon.seeds import seed_rows, word_pairs
from bli_core.loading import DictionaryReference, VectorsReference, load_dictionary, load_languages
from bli_core.methods.base import Method
from bli_core.progress import Progress, silent


def induce(
    source: VectorsReference,
    target: VectorsReference,
    dictionary: DictionaryReference = None,
    method: Method | Settings | str = "tempered",
    *,
    seeds: SeedCount = None,
    vocabulary: int = DEFAULT_WORDS,
    spellings: bool = True,
    columns: Columns | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Lexicon:
    """Translate every word of `source`, with a confidence for each translation.

    Parameters
    ----------
    source, target : str, Path, Vectors or gensim's KeyedVectors
        As in `load_vectors`.
    dictionary : str, Path, Dictionary, list of pairs or dict, optional
        The known pairs. Without them, two bundled languages use their bundled dictionary, and
        others are aligned without seeds.
    method : str, Method or Settings
        For example "procrustes" or `Tempered(attempts=1)`.
    seeds : int or "all", optional
        Use only so many of the first one-to-one pairs. The default is every pair.
    vocabulary : int
        The number of words a side.
    spellings : bool
        Whether identically spelled words join the seeds if the seeds alone fail.
    columns, encoding : optional
        As in `load_dictionary`.

    Raises
    ------
    AlignmentFailed
        If the two languages could not be aligned.

    Examples
    --------
    >>> lexicon = induce("es", "pt", seeds=25, vocabulary=2000)
    >>> lexicon.translations("ciudad")[0].target
    'cidade'
    """
    estimator = as_estimator(method)
    seeds = seed_count(seeds)
    check_counts(None, vocabulary)
    # A file that happens to be named en.vec is not the bundled language.
    bundled = all(
        isinstance(side, str) and side in bundled_languages() for side in (source, target)
    )
    sides = load_languages(source, target, vocabulary, progress=progress)
    source, target = (side.most_frequent(vocabulary) for side in sides)
    if dictionary is None and not (bundled and target.name in bundled_targets(source.name)):
        if seeds:
            raise InputError(f"{seeds:,} seeds were asked for, but no dictionary was given.")
        dictionary = ()
    known = load_dictionary(dictionary, source, target, columns=columns, encoding=encoding)
    rows, notes = seed_rows(known, source, target, seeds)
    ranking = rank_translations(source, target, rows, estimator, spellings, progress)
    read = [f"{side.name}: {note}" for side in (source, target) for note in side.notes]
    ranking = replace(ranking, notes=(*read, *notes, *ranking.notes))
    # A person's own list stays whole, with the pairs that have no vectors.
    whole = seeds is None and dictionary is not None
    listed = known.pairs if whole else word_pairs(rows, source, target)
    return Lexicon(source, target, ranking, (Decision("seeds", listed),))
