"""L1 refinement: VecMap's source space, rotated to lower the L1 loss."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bli_core.arrays import Floats
from bli_core.kernels.threads import map_row_blocks
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import SEARCHED_WORDS, Problem, Size
from bli_core.methods.vecmap import VecMap
from bli_core.progress import Progress, part
from bli_core.retrieval.space import SharedSpace

RANKED_WORDS = 10_000
# The loss is checked at most this often: after each long step, or as the flow is integrated.
CHECKS = {"fast": 60, "paper": 5000}
STEEPNESS = 1e8
CHECK_INTERVAL = 1e-6
SMALLEST_GAIN = 5e-3
LARGEST_DRIFT = 1e-5
MOST_HALVINGS = 20
BLOCK_ROWS = 512


class L1Refinement(Method):
    """Rotates VecMap's result to minimise an L1 loss, which is more robust to wrong pairs."""

    name, label, paper = "l1", "L1 refinement", "Peng et al., NAACL 2021"
    needs_equal_dimensions = True
    version = 2

    preset: PresetName = option(
        "fast", "paper integrates the gradient flow, as published; fast takes long steps along it"
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        start = VecMap(preset=self.preset).solve(problem, rng, part(progress, 0, 0.4))
        source = start.source_map(problem.source[: SEARCHED_WORDS[self.preset]])
        target = start.target_map(problem.target[: SEARCHED_WORDS[self.preset]])
        # As in the authors' code, VecMap's reweighted rows are not brought back to unit length.
        space = SharedSpace.unscaled(source, target)
        pairs = space.mutual_neighbours(RANKED_WORDS, part(progress, 0.4, 0.6))
        a, b = source[pairs[:, 0]].astype(np.float64), target[pairs[:, 1]].astype(np.float64)
        rotation, outcome = l1_rotation(a, b, self.preset, part(progress, 0.6, 1))
        notes = (
            *(f"VecMap: {note}" for note in start.notes),
            *problem.too_few_words(RANKED_WORDS, "for mutual pairs"),
            f"Refined on {len(pairs):,} mutual pairs until {outcome}.",
        )
        return replace(start, source_map=start.source_map.then("multiply", rotation), notes=notes)

    def expected_seconds(self, size: Size) -> float:
        pairs = min(size.words, RANKED_WORDS) // 2
        check = 0.02 * (size.dimension / 300) ** 3 + 10 * size.product_seconds(
            pairs, size.dimension
        )
        induction = size.induction_seconds(RANKED_WORDS, SEARCHED_WORDS[self.preset])
        # On real vectors, either path ends within some dozens of checks.
        return VecMap(preset=self.preset).expected_seconds(size) + induction + 40 * check


def l1_rotation(a: Floats, b: Floats, preset: PresetName, progress: Progress) -> tuple[Floats, str]:
    """An orthogonal H that lowers the sum of |aH - b| from that at H = I, and why it stopped."""
    identity, checks = np.eye(a.shape[1]), CHECKS[preset]
    best: Floats = identity
    loss = l1_loss(best, a, b)
    path = _integrated(a, b) if preset == "paper" else _stepped(a, b)
    for check in range(checks):
        progress(check / checks, f"L1 loss {loss:,.2f}")
        rotation = next(path, None)
        if rotation is None:
            return best, "the solver could go no further"
        if np.abs(identity - rotation @ rotation.T).max() > LARGEST_DRIFT:
            return best, "the map ceased to be orthogonal"
        new_loss = l1_loss(rotation, a, b)
        if not loss - new_loss >= SMALLEST_GAIN:
            return best, "the loss stopped falling"
        best, loss = rotation, new_loss
    return best, f"the last of {checks:,} checks"


def l1_loss(rotation: Floats, a: Floats, b: Floats) -> float:
    def of_block(rows: slice) -> float:
        return float(np.abs(a[rows] @ rotation - b[rows]).sum())

    return sum(map_row_blocks(of_block, len(a), BLOCK_ROWS))


def l1_gradient(rotation: Floats, a: Floats, b: Floats, steepness: float = STEEPNESS) -> Floats:
    """The gradient of the loss with each |r| smoothed to r tanh(steepness r)."""

    def of_block(rows: slice) -> Floats:
        z = steepness * (a[rows] @ rotation - b[rows])
        sign = np.tanh(z)
        gradient: Floats = a[rows].T @ (sign + z * (1 - sign**2))
        return gradient

    total: Floats = np.sum(map_row_blocks(of_block, len(a), BLOCK_ROWS), axis=0)
    return total


def _flow(rotation: Floats, a: Floats, b: Floats) -> Floats:
    """dH/dt: downhill, along the orthogonal matrices."""
    gradient = l1_gradient(rotation, a, b)
    turn = rotation.T @ gradient
    return -rotation @ (turn - turn.T) / 2 - gradient + rotation @ turn


def _integrated(a: Floats, b: Floats) -> Iterator[Floats]:
    """Points on the flow, by the paper's solver."""
    from scipy.integrate import ode  # Slow to import, and only the paper's preset needs it.

    identity = np.eye(a.shape[1])
    solver = ode(lambda _, flat: _flow(flat.reshape(identity.shape), a, b).ravel())
    solver.set_integrator("vode", method="bdf", atol=1e-7, rtol=1e-5)
    solver.set_initial_value(identity.ravel())
    while True:
        # VODE warns when it gives up at a kink of the loss. The run's notes say that instead.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            point = solver.integrate(solver.t + CHECK_INTERVAL)
        if not solver.successful():
            return
        yield point.reshape(identity.shape).copy()


def _stepped(a: Floats, b: Floats) -> Iterator[Floats]:
    """Long steps along the flow, each made orthogonal again and halved until it gains."""
    rotation: Floats = np.eye(a.shape[1])
    loss, length = l1_loss(rotation, a, b), 1 / max(len(a), 1)
    while True:
        direction = _flow(rotation, a, b)
        for _ in range(MOST_HALVINGS):
            left, _, right = np.linalg.svd(rotation + length * direction)
            moved = left @ right
            if (new_loss := l1_loss(moved, a, b)) <= loss - SMALLEST_GAIN:
                break
            length /= 2
        else:
            return
        rotation, loss, length = moved, new_loss, 1.5 * length
        yield rotation
