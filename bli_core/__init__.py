"""Bilingual lexicon induction.

>>> from bli_core import load_task, run_method
>>> task = load_task("es", "pt", seeds=25, vocabulary=1000)
>>> run_method(task, "goat").accuracy.percent > run_method(task, "procrustes").accuracy.percent
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bli_core.errors import InputError as InputError
    from bli_core.evaluation.report import summarise as summarise
    from bli_core.evaluation.run import Run as Run
    from bli_core.evaluation.run import Settings as Settings
    from bli_core.evaluation.run import run_method as run_method
    from bli_core.inducing import induce as induce
    from bli_core.inputs.dictionary import Dictionary as Dictionary
    from bli_core.inputs.vectors import Vectors as Vectors
    from bli_core.lexicon.aligning import AlignmentFailed as AlignmentFailed
    from bli_core.lexicon.decisions import Decision as Decision
    from bli_core.lexicon.entries import Lexicon as Lexicon
    from bli_core.loading import load_dictionary as load_dictionary
    from bli_core.loading import load_task as load_task
    from bli_core.loading import load_vectors as load_vectors
    from bli_core.methods.registry import METHODS as METHODS
    from bli_core.retrieval.settings import Reranking as Reranking
    from bli_core.retrieval.settings import Retrieval as Retrieval
    from bli_core.storage.run_files import read_run as read_run
    from bli_core.storage.run_files import write_run as write_run
    from bli_core.storage.saved_runs import SavedRuns as SavedRuns
    from bli_core.sweeps.grid import Grid as Grid
    from bli_core.sweeps.grid import Pair as Pair
    from bli_core.sweeps.running import run_sweep as run_sweep

# Imported on first use, so that `bli --help` does not wait for NumPy and numba.
_MODULES = {
    "errors": ["InputError"],
    "inputs.dictionary": ["Dictionary"],
    "inputs.vectors": ["Vectors"],
    "lexicon.aligning": ["AlignmentFailed"],
    "lexicon.decisions": ["Decision"],
    "lexicon.entries": ["Lexicon"],
    "inducing": ["induce"],
    "loading": ["load_dictionary", "load_task", "load_vectors"],
    "methods.registry": ["METHODS"],
    "evaluation.report": ["summarise"],
    "retrieval.settings": ["Reranking", "Retrieval"],
    "evaluation.run": ["Run", "Settings", "run_method"],
    "storage.run_files": ["read_run", "write_run"],
    "storage.saved_runs": ["SavedRuns"],
    "sweeps.grid": ["Grid", "Pair"],
    "sweeps.running": ["run_sweep"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bli_core' has no attribute {name!r}")
    return getattr(import_module(f"bli_core.{_HOMES[name]}"), name)
