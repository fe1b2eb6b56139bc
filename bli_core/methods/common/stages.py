"""One round of an iterative method: translate in both directions and keep what they agree on.

Hypotheses are (k, 2) pairs of a source node and a target node, in either direction.
"""

from abc import ABC, abstractmethod

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import multiply
from bli_core.matching.frank_wolfe import FrankWolfe
from bli_core.methods.alignment import Alignment, Round
from bli_core.methods.common.graph_matching import match_nodes, matched_alignment
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.problem import Problem, Size
from bli_core.progress import Progress, part
from bli_core.retrieval.pairs import forward_pairs, mutual_pairs, sharing_no_word
from bli_core.retrieval.space import SharedSpace


class Stage(ABC):
    """A way to translate the nodes. It remembers its last forward answer, which is the result."""

    def __init__(self, label: str, problem: Problem, nodes: Nodes) -> None:
        self.label, self.problem, self.nodes = label, problem, nodes

    def agreed(
        self, forward: Indices, reverse: Indices, rng: np.random.Generator, progress: Progress
    ) -> Indices:
        """The pairs that both directions find from their hypotheses, less any with a seed word."""
        self._targets, sources = self._translate(forward, reverse, rng, progress)
        mutual = mutual_pairs(self._targets, sources)
        agreed: Indices = mutual[sharing_no_word(self.problem.seeds, self.nodes.in_rows(mutual))]
        return agreed

    def record(self, passed: Indices) -> Round:
        """The last round, in the problem's rows."""
        passed, answers = map(self.nodes.in_rows, (passed, forward_pairs(self._targets)))
        return Round.of(self.label, passed, answers, len(self.problem.source))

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
        note = f"Iterated on {len(self.nodes):,} frequent words and seeds."
        notes = () if self.problem.closed else (note,)
        return Alignment.linear(self.problem.normalisers, (self._rotation, None), notes=notes)

    @staticmethod
    def round_seconds(size: Size) -> float:
        words = min(size.nodes + size.seeds, size.words)
        return size.product_seconds(words, words) + size.dimension**3 / 1.5e9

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
        pairs = np.concatenate([self.problem.seeds, self.nodes.in_rows(hypotheses)])
        return self.problem.procrustes(pairs, rng)

    def _search(self, rotation: Floats) -> tuple[Indices, Indices]:
        rotated = multiply(self.nodes.source, rotation)
        return SharedSpace.unscaled(rotated, self.nodes.target).best_both_ways()
