"""One round of an iterative system: translate in both directions and keep what they agree on.

Hypotheses are (k, 2) pairs of a source node and a target node, in either direction.
"""

from abc import ABC, abstractmethod

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.procrustes import orthogonal_procrustes
from bli_core.kernels.scores import multiply
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.goat_paper.both_ways import best_both_ways
from bli_core.methods.goat_paper.graph_matching import match_nodes, matched_alignment
from bli_core.methods.goat_paper.nodes import Nodes
from bli_core.methods.problem import Alignment, Problem, Round
from bli_core.progress import Progress, part


class Stage(ABC):
    """A way to translate the nodes. It remembers its last forward answer, which is the result."""

    def __init__(self, label: str, problem: Problem, nodes: Nodes) -> None:
        self.label, self.problem, self.nodes = label, problem, nodes
        self._unseeded_rows = ~np.isin(nodes.rows, problem.seeds[:, 0])
        self._unseeded_columns = ~np.isin(nodes.columns, problem.seeds[:, 1])

    def agreed(
        self, forward: Indices, reverse: Indices, rng: np.random.Generator, progress: Progress
    ) -> Indices:
        """The pairs that both directions find from their hypotheses, less any with a seed word."""
        self._targets, sources = self._translate(forward, reverse, rng, progress)
        mutual = sources[self._targets] == np.arange(len(self.nodes))
        kept = np.flatnonzero(mutual & self._unseeded_rows & self._unseeded_columns[self._targets])
        return np.column_stack([kept, self._targets[kept]])

    def record(self, passed: Indices) -> Round:
        """The last round, in the problem's rows."""
        predictions = np.full(len(self.problem.source), -1, np.int32)
        predictions[self.nodes.rows] = self.nodes.columns[self._targets]
        return Round(self.label, self.nodes.in_rows(passed).astype(np.int32), predictions)

    @abstractmethod
    def alignment(self, rng: np.random.Generator) -> Alignment:
        """The last round's forward solution."""

    @abstractmethod
    def _translate(
        self, forward: Indices, reverse: Indices, rng: np.random.Generator, progress: Progress
    ) -> tuple[Indices, Indices]:
        """The target of every source node, and the source of every target node."""


class GraphStage(Stage):
    """SGM or GOAT, with the hypotheses held fixed like seeds."""

    def __init__(self, label: str, problem: Problem, nodes: Nodes, solver: FrankWolfe) -> None:
        super().__init__(label, problem, nodes)
        self._solver = solver

    def alignment(self, rng: np.random.Generator) -> Alignment:
        return matched_alignment(self.problem, self.nodes, self._matching, rng)

    def _translate(
        self, forward: Indices, reverse: Indices, rng: np.random.Generator, progress: Progress
    ) -> tuple[Indices, Indices]:
        there = part(progress, 0, 0.5, f"{self.label} forward")
        back = part(progress, 0.5, 1, f"{self.label} in reverse")
        there(0.0, "Starting")
        self._matching = match_nodes(self.nodes, forward, self._solver, rng, there)
        reverse_matching = match_nodes(
            self.nodes.reversed(), reverse[:, ::-1], self._solver, rng, back
        )
        return self._matching.permutation, reverse_matching.permutation


class ProcrustesStage(Stage):
    """A rotation fitted to the seeds and the hypotheses, then the nearest node by CSLS."""

    def __init__(self, problem: Problem, nodes: Nodes) -> None:
        super().__init__("Procrustes", problem, nodes)
        self._solved: tuple[Indices, tuple[Indices, Indices]] | None = None

    def alignment(self, rng: np.random.Generator) -> Alignment:
        source_map, target_map = self.problem.normalisers
        note = f"Iterated on {len(self.nodes):,} frequent words and seeds."
        return Alignment(
            source_map.then("multiply", self._rotation),
            target_map,
            notes=() if self.problem.closed else (note,),
        )

    def _translate(
        self, forward: Indices, reverse: Indices, rng: np.random.Generator, progress: Progress
    ) -> tuple[Indices, Indices]:
        progress(0.0, self.label)
        # Pairs that fix the whole rotation fix its inverse too, and leave nothing to chance.
        determined = len(self.problem.seeds) + len(forward) >= self.nodes.source.shape[1]
        shared = determined and np.array_equal(forward, reverse)
        if shared and self._solved is not None and np.array_equal(self._solved[0], forward):
            return self._solved[1]
        self._rotation = self._fit(forward, rng)
        targets, sources = self._search(self._rotation)
        if not shared:
            sources = self._search(self._fit(reverse, rng))[1]
        self._solved = (forward, (targets, sources)) if shared else None
        return targets, sources

    def _fit(self, hypotheses: Indices, rng: np.random.Generator) -> Floats:
        source, target = self.problem.normalised
        rows, columns = np.concatenate([self.problem.seeds, self.nodes.in_rows(hypotheses)]).T
        return orthogonal_procrustes(source[rows], target[columns], rng).astype(np.float32)

    def _search(self, rotation: Floats) -> tuple[Indices, Indices]:
        return best_both_ways(multiply(self.nodes.source, rotation), self.nodes.target)
