"""Build a dictionary from a few known pairs, or none."""

import argparse
import sys
from pathlib import Path

from bli_app.commands.flags import add_languages, reading, seed_count
from bli_app.commands.outputs import reserved
from bli_app.commands.terminal import clear_progress, stderr_progress
from bli_core import AlignmentFailed, Settings, induce
from bli_core.errors import InputError
from bli_core.inputs.file_names import expanded
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.lexicon.confidence import CONFIDENT
from bli_core.lexicon.entries import DEFAULT_TOP, format_of
from bli_core.lexicon.features import MOST_TRANSLATIONS
from bli_core.methods.registry import METHODS

NOT_ALIGNED = 1
NAMED_SEEDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_languages(parser)
    parser.add_argument(
        "--out", required=True, metavar="FILE", help=".tsv, .csv, .xlsx, or .txt for MUSE's format"
    )
    parser.add_argument(
        "--method",
        default="tempered",
        choices=METHODS,
        metavar="M",
        help=f"{', '.join(METHODS)} (default: tempered)",
    )
    parser.add_argument(
        "--seeds",
        type=seed_count,
        metavar="N",
        help="only the first N one-to-one pairs in the vocabulary (default: all)",
    )
    parser.add_argument(
        "--top",
        type=int,
        choices=range(1, MOST_TRANSLATIONS + 1),
        metavar="K",
        help=f"translations a word, up to {MOST_TRANSLATIONS} (default: {DEFAULT_TOP}; .txt: 1)",
    )
    parser.add_argument(
        "--min-confidence", type=float, default=0, metavar="X", help="leave out entries below X"
    )
    parser.add_argument(
        "--vocabulary", type=int, metavar="N", help="words a side (default: 200000)"
    )
    parser.add_argument(
        "--no-spellings", action="store_true", help="never take identical spellings as seeds"
    )
    parser.add_argument("--random-seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--force", action="store_true", help="replace --out if it exists")


def run(arguments: argparse.Namespace) -> int:
    out = expanded(arguments.out)
    inputs = (arguments.source, arguments.target, arguments.dictionary)
    if not 0 <= arguments.min_confidence <= 1:
        raise InputError(f"--min-confidence must be from 0 to 1, not {arguments.min_confidence}.")
    with reserved(out, arguments.force, [expanded(name) for name in inputs if name]):
        format_of(out)
        return _build(arguments, out)


def _build(arguments: argparse.Namespace, out: Path) -> int:
    try:
        lexicon = induce(
            arguments.source,
            arguments.target,
            arguments.dictionary,
            Settings(arguments.method, random_seed=arguments.random_seed),
            seeds=arguments.seeds,
            vocabulary=DEFAULT_WORDS if arguments.vocabulary is None else arguments.vocabulary,
            spellings=not arguments.no_spellings,
            progress=stderr_progress(),
            **reading(arguments),
        )
    except AlignmentFailed as failure:
        clear_progress()
        print(f"bli: {failure}", file=sys.stderr)
        return NOT_ALIGNED
    lexicon.write(out, arguments.top, arguments.min_confidence)
    clear_progress()
    ranking = lexicon.ranking
    print(
        f"Wrote {out}: {len(lexicon.source):,} words from {len(ranking.seeds):,} seeds in "
        f"{ranking.seconds:.1f} s. {lexicon.confident_share:.0%} have a translation at a "
        f"confidence of {CONFIDENT} or above."
    )
    for note in ranking.notes:
        print(f"Note: {note}")
    if doubtful := lexicon.doubtful:
        named = "; ".join(" = ".join(pair) for pair in doubtful[:NAMED_SEEDS])
        more = "; and more" * (len(doubtful) > NAMED_SEEDS)
        print(f"Seeds that look wrong, or rare in that sense: {len(doubtful):,} ({named}{more}).")
        if format_of(out) == "txt":
            print("MUSE's format cannot mark them, so they are left out of it.")
    return 0
