"""The seconds of everything, at three sizes of vocabulary: the large table in docs/speed.md.

    python -m benchmarks.sizes SOURCE_VECTORS TARGET_VECTORS DICTIONARY [--rows PATTERN ...]

The protocol is open. Finished cells are added to the results file and are not timed again.
"""

import argparse
import json
import os
import time
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.sizes import commands, library, pages
from benchmarks.sizes.inputs import Inputs

SIZES = (1600, 16_000, 160_000)
ROWS = {**library.ROWS, **commands.ROWS, **pages.ROWS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=3)
    parser.add_argument("--rows", nargs="*", default=["*"], metavar="PATTERN")
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--results", type=Path, default=Path("sizes.json"))
    chosen = parser.parse_args()
    source, target, dictionary = chosen.files
    done = json.loads(chosen.results.read_text()) if chosen.results.exists() else {}
    names = [name for name in ROWS if any(fnmatch(name, each) for each in chosen.rows)]
    for words in chosen.sizes:
        with TemporaryDirectory() as home, ExitStack() as stack:
            os.environ["BLI_HOME"] = home
            inputs = Inputs(source, target, dictionary, words, Path(home), stack)
            for name in (name for name in names if str(words) not in done.get(name, {})):
                work = ROWS[name](inputs)
                started = time.perf_counter()
                work()
                done.setdefault(name, {})[str(words)] = time.perf_counter() - started
                chosen.results.write_text(json.dumps(done))
    print("| Work | " + " | ".join(f"{words:,}" for words in SIZES) + " |")
    for name in (name for name in ROWS if name in done):
        cells = (done[name].get(str(words)) for words in SIZES)
        texts = ("" if cell is None else f"{cell:.{2 if cell < 10 else 0}f}" for cell in cells)
        print(f"| {name} | " + " | ".join(texts) + " |")


if __name__ == "__main__":
    main()
