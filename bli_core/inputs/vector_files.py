"""Reading a vector file: fastText, word2vec or GloVe text, or word2vec binary."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from bli_core.arrays import Floats
from bli_core.errors import InputError
from bli_core.inputs import limits
from bli_core.inputs.file_formats import VectorLayout, require_layout, resembles_vectors
from bli_core.inputs.notes import EXAMPLES, Notes, excerpt
from bli_core.inputs.spelling import WORD_START, caseless, composed
from bli_core.inputs.unpacking import is_workbook, open_content
from bli_core.inputs.vector_rows import BLANK, binary_batches, text_batches
from bli_core.inputs.vectors import ALPHABETICAL, Vectors, alphabet_cut, usable_rows
from bli_core.progress import Progress, silent

_UNDECODABLE = "Words skipped because they are not UTF-8"
_ENTITIES = "Wikipedia2Vec's entities left out, since they are articles and not words"
_BYTES_PER_WORD = 200  # The string and its entries in the look-up tables.
_FEW_LINES = 5
_FEW_SHARE = 0.01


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
        layout = require_layout(content.start, name)
        blocks = chain([content.start[len(layout.header) :]], content.rest)
        kept = _Collector(name, layout, max_words)
        if layout.binary:
            batches = binary_batches(name, blocks, layout.dimension, kept.wanted)
        else:
            batches = text_batches(name, blocks, layout, kept.wanted, kept.notes)
        for batch in batches:
            kept.add(*batch)
            # Estimated from the bytes read so far, since a header's count may be wrong.
            share = min(1.0, max(len(kept) / max_words, content.share_read()))
            kept.expect(round(len(kept) / share))
            progress(share, f"Reading {name}: {len(kept):,} words")
            if not kept.wanted():
                break
    vectors = kept.finish()
    if vectors.alphabetical:
        if not kept.wanted() and layout.stated_words != kept.rows_seen:
            raise alphabet_cut(vectors)
        vectors = vectors.named(name, (ALPHABETICAL, *vectors.notes))
    return _without_word_endings(vectors)


def holds_vectors(path: Path) -> bool:
    """Whether a file looks like vectors rather than a dictionary."""
    if is_workbook(path):
        return False
    with open_content(path, limits.MAX_VECTOR_BYTES) as content:
        return resembles_vectors(content.start)


class _Collector:
    """Keeps the usable rows of distinct words, and counts the others in its notes."""

    def __init__(self, name: str, layout: VectorLayout, max_words: int) -> None:
        self.notes = Notes("entry" if layout.binary else "line")
        self.rows_seen = 0
        self.name, self.layout = name, layout
        self._max_words = self._expected = max_words
        self._words: dict[str, str] = {}
        self._matrix = np.empty((0, layout.dimension), np.float32)

    def __len__(self) -> int:
        return len(self._words)

    def wanted(self) -> int:
        return self._max_words - len(self)

    def add(self, lines: Sequence[int], words: Sequence[bytes], rows: Floats) -> None:
        start = len(self)
        kept = list(map(self._keep, lines, words, usable_rows(rows).tolist()))
        if len(self) > len(self._matrix):
            spare = min(len(self) // 4, max(self._expected - len(self), len(self) // 50))
            self._resize(min(self._max_words, len(self) + spare))
        self._matrix[start : len(self)] = rows if all(kept) else rows[kept]
        self.rows_seen += len(words)
        skipped = self.notes.counts[BLANK] + self.rows_seen - len(self)
        if skipped - self.notes.counts[_ENTITIES] > limits.MAX_SKIPPED_LINES:
            raise InputError(
                f"{self.name} has more than {limits.MAX_SKIPPED_LINES:,} unusable lines. "
                f"{' '.join(self.notes.sentences())} Remove them first."
            )

    def expect(self, words: int) -> None:
        """Plan for about this many words in all, and refuse now if they will not fit."""
        self._expected = words
        each = 4 * self.layout.dimension + _BYTES_PER_WORD
        fitting = len(self) + int(0.8 * limits.free_memory() / each)
        limits.require_memory(
            (words - len(self)) * each,
            f"Reading {words:,} words of {self.name}",
            f"About {fitting:,} words would fit.",
        )

    def finish(self) -> Vectors:
        name, notes = self.name, self.notes
        stated, seen = self.layout.stated_words, self.rows_seen
        if self.wanted() and stated not in (None, seen):
            notes.remarks.append(f"The header says {stated:,} words, but the file has {seen:,}.")
        elif stated != seen and not self.wanted():
            more = f"; the header says {stated:,}" if stated and stated > seen else ""
            notes.remarks.append(f"Reading stopped at the first {len(self):,} words{more}.")
        if notes.counts[_UNDECODABLE] > max(_FEW_LINES, _FEW_SHARE * seen):
            examples = notes.sentence(_UNDECODABLE)
            raise InputError(f"{name} is not UTF-8 text. {examples} Save it as UTF-8.")
        if not self._words:
            raise InputError(" ".join((f"{name} has no usable vectors.", *notes.sentences())))
        self._resize(len(self))
        return Vectors.unchecked(name, tuple(self._words.values()), self._matrix, notes.sentences())

    def _keep(self, line: int, raw: bytes, usable: bool) -> bool:
        try:
            word = raw.decode()
        except UnicodeDecodeError:
            self.notes.count(_UNDECODABLE, line, raw.decode(errors="replace"))
            return False
        key = composed(word)
        if not word:
            self.notes.count("Vectors without a word skipped", line)
        elif word.startswith("ENTITY/"):
            self.notes.count(_ENTITIES, line, word)
        elif key in self._words:
            self.notes.count("Repeated words skipped, the first kept", line, word)
        elif not usable:
            self.notes.count("All-zero or non-finite vectors dropped", line, word)
        else:
            self._words[key] = word
            return True
        return False

    def _resize(self, rows: int) -> None:
        # In place, so that the matrix is never held twice. No view of it outlives a statement.
        self._matrix.resize((rows, self.layout.dimension), refcheck=False)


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
