"""LNMap: a non-linear map between the codes of two autoencoders."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from bli_core.errors import InputError
from bli_core.inputs.dictionary import one_to_one
from bli_core.methods.alignment import Alignment
from bli_core.methods.base import Method
from bli_core.methods.options import PresetName, option
from bli_core.methods.problem import Problem, Size
from bli_core.progress import Progress

JAX_START_SECONDS = 3


@dataclass(frozen=True)
class Curriculum:
    """`epochs` are per round, and each round allows `added` more induced pairs.

    With a `linear_start`, the encoders begin as Procrustes' solution and not at random.
    """

    pretraining_steps: int
    rounds: int
    epochs: int
    ranked: int
    searched: int
    linear_start: bool
    rate: float = 1e-4
    dropout: float = 0.25
    mapper_dropout: float = 0.1
    added: int = 2000
    batch: int = 128


PRESETS = {
    "fast": Curriculum(
        pretraining_steps=100,
        rounds=3,
        epochs=8,
        ranked=10_000,
        searched=20_000,
        linear_start=True,
    ),
    "paper": Curriculum(
        pretraining_steps=25 * 100_000 // 128,
        rounds=10,
        epochs=100,
        ranked=15_000,
        searched=30_000,
        linear_start=False,
    ),
}


class LNMap(Method):
    """Trains a neural map between the codes of two autoencoders.

    Its maps are not linear, and the dimensions may differ. It needs the `neural` extra.
    """

    name, label, paper = "lnmap", "LNMap", "Mohiuddin et al., EMNLP 2020"
    fewest_seeds = 1
    version = 2

    preset: PresetName = option(
        "fast", "paper is the published settings; fast starts from Procrustes and trains briefly"
    )

    def solve(self, problem: Problem, rng: np.random.Generator, progress: Progress) -> Alignment:
        progress(0.0, "Loading JAX")
        try:
            import_module("jax")
            import_module("optax")
        except ImportError as error:
            raise InputError(
                "LNMap needs JAX and optax, which are optional. "
                'Run pip install ".[neural]" in the checkout.'
            ) from error
        from bli_core.methods.lnmap.training import train

        settings, given = PRESETS[self.preset], problem.seeds
        seeds = given[one_to_one(given.tolist())]
        notes = problem.too_few_words(settings.ranked, "for mutual pairs")
        if len(seeds) < len(given):
            notes += (f"Trained on {len(seeds):,} one-to-one pairs of {len(given):,} seeds.",)
        return Alignment(*train(problem, seeds, settings, rng, progress), notes=notes)

    def expected_seconds(self, size: Size) -> float:
        settings = PRESETS[self.preset]
        # About a third of the words find a mutual neighbour.
        most = max(min(size.words, settings.ranked) // 3, size.seeds // 2)
        pairs = sum(min(size.seeds // 2 + settings.added * n, most) for n in range(settings.rounds))
        steps = settings.epochs * (pairs / settings.batch + settings.rounds)
        inducing = (settings.rounds - 1) * size.induction_seconds(
            settings.ranked, settings.searched
        )
        return JAX_START_SECONDS + 0.012 * settings.pretraining_steps + 0.01 * steps + inducing
