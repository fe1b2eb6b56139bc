"""Reading a vector file: fastText, word2vec or GloVe text, or word2vec binary."""

from itertools import chain
from pathlib import Path

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.foreign_formats import UTF16_MARKS, refuse_foreign_format
from bli_core.inputs.notes import EXAMPLES, excerpt
from bli_core.inputs.spelling import caseless
from bli_core.inputs.unpacking import is_workbook, open_content
from bli_core.inputs.vector_binary import read_binary
from bli_core.inputs.vector_collector import VectorCollector
from bli_core.inputs.vector_layout import (
    VectorLayout,
    find_layout,
    lacks_words,
    not_vectors,
    resembles_vectors,
)
from bli_core.inputs.vector_text import read_text
from bli_core.inputs.vectors import SORT_BY_FREQUENCY, Vectors, alphabet_cut
from bli_core.inputs.word_index import WORD_START
from bli_core.progress import Progress, silent

ALPHABETICAL = (
    "The words are in alphabetical order. Most methods take the first words for the most frequent, "
    f"and do far worse if they are not. {SORT_BY_FREQUENCY}"
)


def read_vectors(
    path: Path, *, max_words: int = limits.DEFAULT_WORDS, progress: Progress = silent
) -> Vectors:
    """The first `max_words` usable words of a plain, gzip or zip file.

    The format is told from the content, not the name. Whatever is skipped is counted in the
    result's `notes`; a file that cannot be used raises `InputError`.
    """
    limits.require_word_count(max_words)
    name = path.name
    if is_workbook(path):
        raise InputError(
            f"{name} is an Excel workbook, which can hold a dictionary but not vectors. "
            "Give a vector file, such as fastText's .vec."
        )
    progress(0.0, f"Reading {name}")
    with open_content(path, limits.MAX_VECTOR_BYTES) as content:
        layout = _require_layout(content.start, name)
        blocks = chain([content.start[len(layout.header) :]], content.rest)
        unit = "entry" if layout.binary else "line"
        collector = VectorCollector(name, layout.dimension, max_words, unit)
        batches = (
            read_binary(collector, blocks)
            if layout.binary
            else read_text(collector, blocks, layout.header.count(b"\n") + 1)
        )
        for _ in batches:
            _require_few_skipped(collector)
            # Estimated from the bytes read so far, since a header's count may be wrong.
            share = min(1.0, max(len(collector) / max_words, content.share_read()))
            collector.expect(round(len(collector) / share))
            progress(share, f"Reading {name}: {len(collector):,} words")
    _remark_on_length(collector, layout)
    vectors = collector.finish()
    if vectors.alphabetical:
        if not collector.words_wanted and layout.stated_words != collector.rows_seen:
            raise alphabet_cut(vectors)
        vectors = vectors.named(name, (ALPHABETICAL, *vectors.notes))
    return _without_word_endings(vectors)


def holds_vectors(path: Path) -> bool:
    """Whether a file looks like vectors rather than a dictionary."""
    if is_workbook(path):
        return False
    with open_content(path, limits.MAX_VECTOR_BYTES) as content:
        start = content.start
    if start.startswith(UTF16_MARKS):
        start = start.decode("utf-16", "replace").encode()
    return find_layout(start) is not None or resembles_vectors(start)


def _require_layout(start: bytes, name: str) -> VectorLayout:
    if b"\r" in start.strip() and b"\n" not in start:
        refuse_foreign_format(start, name)
        raise InputError(f"{name} has old Mac line ends (CR). Save it with LF or CRLF line ends.")
    layout = find_layout(start)
    if layout is None:
        refuse_foreign_format(start, name)
        raise not_vectors(start, name)
    if lacks_words(start, layout):
        raise InputError(
            f"The rows of {name} have numbers but no words. Put each word of its word list before "
            "its row, as this command does: paste words.txt vectors.tsv > joined.vec"
        )
    if layout.header and (stated := int(layout.header.split()[1])) != layout.dimension:
        raise InputError(
            f"{name}: the header says {stated:,} dimensions, but the lines hold "
            f"{layout.dimension:,} numbers. Mend or delete the header."
        )
    limits.require_dimension(layout.dimension, name)
    return layout


def _without_word_endings(vectors: Vectors) -> Vectors:
    """SentencePiece's `haus` ends `Rathaus`, and would be found before the word `▁haus`."""
    if not (vectors.index.tag and vectors.index.tag.match(WORD_START)):
        return vectors
    whole = {caseless(word[1:]) for word in vectors.words if word.startswith(WORD_START)}
    kept = np.array([caseless(word) not in whole for word in vectors.words])
    if kept.all():
        return vectors
    examples = "; ".join(excerpt(vectors.words[row]) for row in np.flatnonzero(~kept)[:EXAMPLES])
    note = f"Word pieces left out, since a whole word is spelled so: {sum(~kept):,} ({examples})."
    return vectors.take(np.flatnonzero(kept)).named(vectors.name, (*vectors.notes, note))


def _require_few_skipped(collector: VectorCollector) -> None:
    if collector.lines_skipped > limits.MAX_SKIPPED_LINES:
        raise InputError(
            f"{collector.name} has more than {limits.MAX_SKIPPED_LINES:,} unusable lines. "
            f"{' '.join(collector.notes.sentences())} Remove them first."
        )


def _remark_on_length(collector: VectorCollector, layout: VectorLayout) -> None:
    stated, seen = layout.stated_words, collector.rows_seen
    if collector.words_wanted:
        if stated not in (None, seen):
            collector.notes.remark(f"The header says {stated:,} words, but the file has {seen:,}.")
    elif stated is None or stated < seen:
        collector.notes.remark(f"Reading stopped at the first {len(collector):,} words.")
    elif stated > seen:
        collector.notes.remark(
            f"Reading stopped at the first {len(collector):,} words; the header says {stated:,}."
        )
