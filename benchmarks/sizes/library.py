"""Methods, retrievals and analyses, called as a notebook would call them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.sizes.inputs import Inputs, Row
from bli_core import Retrieval, Run, Settings, load_task, run_method
from bli_core.analysis.agreement import Agreement
from bli_core.analysis.asymmetry import survey, tune
from bli_core.analysis.error_kinds import error_kinds
from bli_core.analysis.gold_ranks import gold_ranks
from bli_core.analysis.hubs import hubness
from bli_core.analysis.isomorphism import measure_isomorphism
from bli_core.analysis.overlap import overlap
from bli_core.analysis.projection import Frame
from bli_core.analysis.replay import replay
from bli_core.analysis.trajectory import landscape, round_curves, step_curves, trace_of
from bli_core.analysis.umap_layout import umap_layouts
from bli_core.evaluation.run import align
from bli_core.evaluation.scoring import retrieve
from bli_core.inputs.dictionary_files import read_dictionary
from bli_core.methods.registry import METHODS


def method(name: str) -> Row:
    """The alignment alone, after a small run that loads the method's code."""

    def prepare(inputs: Inputs) -> Callable[[], object]:
        run_method(load_task("en", "de", seeds=100, vocabulary=300), name)
        return partial(align, inputs.task, Settings(name))

    return prepare


def of_run(work: Callable[[Run], Any], which: int = 0) -> Row:
    """On a copy of the run, so that no row gains from what another has cached."""
    return lambda inputs: partial(work, replace(inputs.runs[which]))


def retrieval(rule: str) -> Row:
    return of_run(lambda run: retrieve(run.space, run.task.test_rows, Retrieval.named(rule)))


def umap(inputs: Inputs) -> Callable[[], object]:
    umap_layouts(load_task("en", "de", seeds=25, vocabulary=100))
    return partial(umap_layouts, inputs.task)


def isomorphism(inputs: Inputs) -> Callable[[], object]:
    task, dictionary = inputs.task, read_dictionary(Path(inputs.dictionary))
    return partial(measure_isomorphism, task.source, task.target, dictionary)


ROWS: dict[str, Row] = {
    **{f"Method `{name}`": method(name) for name in METHODS},
    **{f"Retrieval `{rule}`": retrieval(rule) for rule in ("cosine", "csls", "brtr", "brsr")},
    "Analysis: PCA": of_run(lambda run: Frame.of(run.task).pca(run, 2)),
    "Analysis: UMAP": umap,
    "Analysis: isomorphism": isomorphism,
    "Analysis: step curves and landscape": of_run(lambda run: (step_curves(run), landscape([run]))),
    "Analysis: replay of 12 words": of_run(
        lambda run: replay(run, run.task.problem().normalised, trace_of(run).source_nodes[:12])
    ),
    "Analysis: round curves": of_run(round_curves, which=1),
    "Analysis: round trips": of_run(lambda run: survey(run, "csls")),
    "Analysis: tuning λ": of_run(tune),
    "Analysis: hubs": of_run(hubness),
    "Analysis: shared neighbours": of_run(lambda run: overlap(run.task)),
    "Analysis: kinds of error": of_run(error_kinds),
    "Analysis: exact gold ranks": of_run(gold_ranks),
    "Analysis: agreement": lambda inputs: partial(Agreement.of, inputs.runs),
}
