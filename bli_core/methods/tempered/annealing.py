"""The annealing loop: fit a map to a soft matching, and a colder matching to the map."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bli_core.arrays import Floats, Indices
from bli_core.kernels.scores import Scores
from bli_core.kernels.whitening import PrincipalAxes
from bli_core.methods.common.nodes import Nodes
from bli_core.methods.tempered.priors import product_deviation, profile_affinity, rank_affinity
from bli_core.methods.tempered.schedule import Phase, Schedule
from bli_core.methods.tempered.soft_plan import SoftPlan

# The seeds' weights add up to this at most, but none falls below 1.
MOST_SEED_MASS = 300


@dataclass(frozen=True, eq=False)
class AnnealingStep:
    """The plan of the leading free nodes and its log odds. The next step overwrites the plan."""

    phase: Phase
    number: int
    plan: SoftPlan
    log_odds: Scores


class Annealer:
    """Matches the free nodes. The seeds pull on the map, and are not matched."""

    def __init__(self, nodes: Nodes) -> None:
        self.nodes = nodes
        self.axes = PrincipalAxes.of(nodes.source), PrincipalAxes.of(nodes.target)
        self.free_words = len(nodes) - nodes.seeded

    def run(self, schedule: Schedule) -> Iterator[AnnealingStep]:
        """The steps of all phases; none if every node is a seed."""
        if not self.free_words:
            return
        profiles = self._profiles(schedule)
        start = self._ranks(schedule.phases[0]) + schedule.start_weight * profiles
        plan = SoftPlan.balanced(Scores.of(start))
        for phase in schedule.phases_for(self.free_words):
            prior = self._ranks(phase)
            if phase.profile_weight:
                prior += phase.profile_weight * profiles
            for step in self._anneal(phase, plan, prior):
                plan = step.plan
                yield step

    def _anneal(self, phase: Phase, plan: SoftPlan, prior: Floats) -> Iterator[AnnealingStep]:
        seeded, last_state = self.nodes.seeded, None
        seed_weight = max(min(phase.seed_weight, MOST_SEED_MASS / max(seeded, 1)), 1)
        dimensions = np.geomspace(*phase.dimensions, phase.steps).round().astype(int)
        for number, inverse_temperature in enumerate(
            np.geomspace(*phase.inverse_temperature, phase.steps).tolist()
        ):
            kept = min(dimensions[number], max(len(self.nodes) // phase.words_per_dimension, 2))
            source, target = (
                side.whitened(slice(seeded + len(prior)), kept, phase.space_power)
                for side in self.axes
            )
            anchor = seed_weight * source[:seeded].T @ target[:seeded]
            source, target = source[seeded:], target[seeded:]
            images = plan.images(target[: len(plan)])
            state = anchor + source[: len(plan)].T @ images
            pushed = (
                state if last_state is None else _with_momentum(state, last_state, phase.momentum)
            )
            levered = source @ _tempering(pushed, phase.map_power)
            queries = levered @ pushed
            # A word's last match is part of the map, and would reinforce itself unless left out.
            leverage = np.einsum("ij,ij->i", levered, source)[: len(plan), None]
            queries[: len(plan)] -= phase.own_share * leverage * images
            log_odds = _log_odds(queries, target, inverse_temperature, prior)
            plan, last_state = SoftPlan.balanced(log_odds, plan), state
            yield AnnealingStep(phase, number, plan, log_odds)

    def _free(self, phase: Phase) -> slice:
        return slice(self.nodes.seeded, self.nodes.seeded + phase.words)

    def _ranks(self, phase: Phase) -> Floats:
        free = self._free(phase)
        prior = rank_affinity(self.nodes.rows[free], self.nodes.columns[free])
        prior *= phase.rank_weight
        return prior

    def _profiles(self, schedule: Schedule) -> Floats:
        free = self._free(schedule.phases[0])
        return profile_affinity(
            *(side.whitened(free, side.rank, schedule.profile_power) for side in self.axes)
        )


def _with_momentum(state: Floats, last: Floats, momentum: float) -> Floats:
    """`state`, extrapolated along its last change in the dimensions that both have."""
    pushed = state.copy()
    shared = pushed[: last.shape[0], : last.shape[1]]
    shared += momentum * (shared - last * (np.linalg.norm(shared) / (np.linalg.norm(last) + 1e-20)))
    return pushed


def _tempering(state: Floats, power: float) -> Floats:
    """The matrix T for which `T @ state` has the singular values of `state` to `power`, scaled."""
    squares, axes = np.linalg.eigh(state @ state.T)
    shares = np.maximum(squares / (squares[-1] + 1e-20), 1e-6)
    tempering: Floats = (axes * shares ** ((power - 1) / 2)) @ axes.T
    return tempering


def _log_odds(
    queries: Floats, targets: Floats, inverse_temperature: float, prior: Floats
) -> Scores:
    queries = queries * (inverse_temperature / product_deviation(queries, targets))

    def rows(part: slice | Indices) -> Floats:
        block: Floats = queries[part] @ targets.T
        block += prior[part]
        return block

    return Scores((len(queries), len(targets)), rows)
