"""The annealing schedules of the tempered method. docs/tempered.md has the equations."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Phase:
    """A run of annealing steps on the `words` most frequent words a side, beside the seeds.

    `dimensions` and `inverse_temperature` grow geometrically from the first value to the second.
    Singular values are raised to `space_power` in each space and to `map_power` in the map XᵀPY.
    The weights are those of a seed against one word, and of the two priors. `own_share` is the
    share of a word's own contribution to the map that is left out of its scores.
    """

    name: str
    words: int
    steps: int
    dimensions: tuple[int, int]
    inverse_temperature: tuple[float, float]
    space_power: float
    map_power: float
    momentum: float
    seed_weight: float
    rank_weight: float
    profile_weight: float
    own_share: float
    # With fewer words for each dimension, a map fits any matching, right or wrong.
    words_per_dimension: int = 4
    fewest_words: int = 1


@dataclass(frozen=True)
class Schedule:
    """One attempt. It starts from the priors, with the profiles weighted by `start_weight`."""

    phases: tuple[Phase, ...]
    profile_power: float = 0.5
    start_weight: float = 3.0

    def phases_for(self, words: int) -> tuple[Phase, ...]:
        return tuple(phase for phase in self.phases if words >= phase.fewest_words)


# The most words a side that are annealed beside the seeds.
CLOSED_WORDS = 5000
OPEN_WORDS = 4000
REFINEMENT_WORDS = (6000, 8000, 11_000, 16_000)
# VecMap's reweighting and de-whitening powers, which are both 0.5 there.
REWEIGHTING, RESTORING = 1.0, 0.15

SEARCH = Phase(
    "Search",
    words=2500,
    steps=32,
    dimensions=(35, 80),
    inverse_temperature=(3.5, 4.6),
    space_power=0.5,
    map_power=0.5,
    momentum=0.7,
    seed_weight=6.0,
    rank_weight=1.5,
    profile_weight=0.5,
    own_share=1.0,
)
# The search can match a whole topic, such as places, to the wrong topic. Full whitening gives that
# topic's axis no more variance than any other, so the rest of the vocabulary can correct it.
WHITENED_SEARCH = replace(
    SEARCH,
    name="Whitened search",
    steps=18,
    dimensions=(80, 130),
    inverse_temperature=(4.0, 5.0),
    space_power=0.0,
    map_power=1.0,
    profile_weight=0.0,
    words_per_dimension=14,
    # A smaller vocabulary would lose its whole matching.
    fewest_words=1000,
)
COOLING = Phase(
    "Cooling",
    words=CLOSED_WORDS,
    steps=8,
    dimensions=(130, 300),
    inverse_temperature=(5.0, 7.0),
    space_power=0.2,
    map_power=0.8,
    momentum=0.0,
    seed_weight=2.0,
    rank_weight=0.7,
    profile_weight=0.0,
    own_share=0.4,
)

# Each retry leans on other evidence than the attempts that failed before it.
ATTEMPTS = (
    Schedule((SEARCH, WHITENED_SEARCH, COOLING)),
    # For spaces so unlike that the match needs a long search, and may not survive whitening.
    Schedule((replace(SEARCH, steps=80, profile_weight=1.0), COOLING), profile_power=0.1),
    # For vectors that are not in frequency order.
    Schedule(
        tuple(
            replace(phase, rank_weight=0.0)
            for phase in (replace(SEARCH, steps=60), WHITENED_SEARCH, COOLING)
        ),
        profile_power=1.0,
    ),
    # For spaces whose profiles mislead: the seeds lead instead.
    Schedule(
        (
            replace(SEARCH, steps=80, seed_weight=12.0, rank_weight=0.5, profile_weight=0.0),
            COOLING,
        ),
        start_weight=0.0,
    ),
)


def refinement_words(words: int, annealed: int, closed: bool) -> tuple[int, ...]:
    """The vocabularies of the refinements. A closed problem that was annealed whole needs none."""
    if closed and annealed == words:
        return ()
    return tuple(sorted({min(words, most) for most in REFINEMENT_WORDS}))
