"""Each baseline's settings: as published, and cut down to seconds. No numerics are imported here.

A count of words means a side's most frequent ones, or all that it has.
"""

from dataclasses import dataclass, replace

ALL_WORDS = 200_000
FAST_WORDS = 20_000

# With fewer seed words per dimension, whitening fits their noise and loses to a plain rotation.
SOUND_SEEDS_PER_DIMENSION = 4


def vecmap_mode(seed_words: int, dimension: int) -> str:
    """The mode that `auto` stands for."""
    if seed_words == 0:
        return "unsupervised"
    return "self-learning" if seed_words < SOUND_SEEDS_PER_DIMENSION * dimension else "supervised"


@dataclass(frozen=True)
class Muse:
    """`hidden`, `sampled` and the epochs are the adversarial game's; `steps` are per epoch."""

    centred: bool
    searched: int
    hidden: int
    sampled: int
    epochs: int
    steps: int
    discriminator_steps: int
    orthogonalising: float
    refinements: int = 5
    ranked: int = 10_000
    ranked_unsupervised: int = 15_000


MUSE = {
    "fast": Muse(True, FAST_WORDS, 256, 5000, 3, 1000, 3, 0.01, 3, 10_000, 10_000),
    "paper": Muse(False, ALL_WORDS, 2048, 75_000, 5, 31_250, 5, 0.001),
}


@dataclass(frozen=True)
class SelfLearning:
    """A stage ends after `patience` iterations without a `gain`, or after `longest_stage`."""

    words: int
    patience: int
    gain: float
    longest_stage: int
    start_words: int = 4000


VECMAP = {
    "fast": SelfLearning(4000, 8, 1e-3, 120),
    "paper": SelfLearning(20_000, 50, 1e-6, 10_000),
}


@dataclass(frozen=True)
class Rcsls:
    centred: bool
    searched: int
    rate: float
    updates: int = 11


RCSLS = {"fast": Rcsls(True, FAST_WORDS, 25), "paper": Rcsls(False, ALL_WORDS, 25)}


@dataclass(frozen=True)
class Lnmap:
    """`epochs` are per round. `added` more induced pairs are allowed after each round."""

    pretraining_steps: int
    rounds: int
    epochs: int
    rate: float
    dropout: float
    mapper_dropout: float
    added: int
    ranked: int
    searched: int
    linear_start: bool
    batch: int = 128


LNMAP = {
    "fast": Lnmap(100, 3, 8, 1e-4, 0.25, 0.1, 2000, 10_000, FAST_WORDS, True),
    "paper": Lnmap(25 * 100_000 // 128, 10, 100, 1e-4, 0.25, 0.1, 2000, 15_000, 30_000, False),
}


@dataclass(frozen=True)
class L1:
    """The loss is checked up to `checks` times. Unless `integrated`, a check is one long step."""

    integrated: bool
    checks: int
    searched: int
    ranked: int = 10_000


L1_REFINEMENT = {"fast": L1(False, 60, FAST_WORDS), "paper": L1(True, 5000, ALL_WORDS)}


@dataclass(frozen=True)
class Clbli:
    """`negatives`, `ranked` and `added` are the paper's N, V and K."""

    rounds: int
    steps: int
    rate: float
    decay: float
    negatives: int
    ranked: int
    added: int
    trains_on_added: bool
    centred: bool = False
    negative_words: int = 60_000
    searched: int = ALL_WORDS


_CLBLI_5K = Clbli(2, 201, 1.5, 0.99, 150, 60_000, 10_000, trains_on_added=False)
_CLBLI_1K = Clbli(3, 51, 2.0, 1.0, 60, 20_000, 6000, trains_on_added=True)


def clbli_settings(preset: str, seeds: int) -> Clbli:
    """The paper has settings for 1,000 and for 5,000 seeds: those for the nearer number."""
    paper = _CLBLI_5K if seeds >= 3000 else _CLBLI_1K
    if preset == "paper":
        return paper
    # A few long steps that add up to the distance of the paper's many short ones.
    steps = 4 if paper.trains_on_added else 8
    distance = sum(paper.rate * paper.decay**step for step in range(paper.steps))
    return replace(
        paper,
        steps=steps,
        rate=distance / steps,
        decay=1.0,
        centred=True,
        ranked=FAST_WORDS,
        negative_words=FAST_WORDS,
        searched=FAST_WORDS,
    )
