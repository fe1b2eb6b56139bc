"""What other programs can use of a run."""

import zipfile
from typing import Any, BinaryIO

import numpy as np

from bli_core.evaluation.run import Run
from bli_core.inputs.exports import write_word2vec


def write_aligned_vectors(run: Run, file: BinaryIO) -> None:
    """A zip of `source.vec` and `target.vec`: the run's words in its shared space, as word2vec."""
    sides = {
        "source.vec": (run.task.source.words, run.space.source),
        "target.vec": (run.task.target.words, run.space.target),
    }
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, (words, matrix) in sides.items():
            with archive.open(name, "w", force_zip64=True) as member:
                write_word2vec(words, matrix, member)  # type: ignore[arg-type]


def write_mapping(run: Run, file: BinaryIO) -> None:
    """An npz of both maps with their preprocessing, for raw vectors of any word.

    `source_operations` names the layers in order, and `source_0`, `source_1`, ... are their values.
    """
    alignment = run.result.alignment
    arrays: dict[str, Any] = {}
    for side, mapping in (("source", alignment.source_map), ("target", alignment.target_map)):
        layers = mapping.then("unit").layers
        arrays[f"{side}_operations"] = np.array([layer.operation for layer in layers])
        arrays |= {f"{side}_{number}": layer.values for number, layer in enumerate(layers)}
    np.savez(file, **arrays)
