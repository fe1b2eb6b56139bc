"""The choice of a retrieval rule. It imports no numerics, so that `bli --help` can read it."""

from dataclasses import dataclass

from bli_core.errors import InputError

SIMILARITIES = ("cosine", "csls")
RERANKINGS = ("brtr", "brtr-similarity", "brsr")
RULES = SIMILARITIES + RERANKINGS
LABELS = dict(zip(RULES, ("Cosine", "CSLS", "BRTR", "BRTR on similarity", "BRSR"), strict=True))

# The end of the paper's grid for n and m, and the length of every list of candidates.
DEPTH = 20
# The paper publishes no choice. Below a third, BRTR cannot change a first candidate.
DEFAULT_WEIGHTS = {"brtr": 0.5, "brtr-similarity": 0.1, "brsr": 0.1}


@dataclass(frozen=True)
class Reranking:
    """Reorders a word's best `n` targets by how each ranks it among its own best `m` sources.

    `weight` is the paper's λ, the share of the score that comes from the target's side.
    """

    rule: str
    weight: float
    n: int = 10
    m: int = 10

    def __post_init__(self) -> None:
        if self.rule not in RERANKINGS:
            raise InputError(f"The reranking must be one of {', '.join(RERANKINGS)}.")
        if not 0 <= self.weight <= 1:
            raise InputError(f"Lambda must be from 0 to 1, not {self.weight}.")
        if not (1 <= self.n <= DEPTH and 1 <= self.m <= DEPTH):
            raise InputError(f"n and m must be from 1 to {DEPTH}, not {self.n} and {self.m}.")


@dataclass(frozen=True)
class Retrieval:
    """Nearest neighbours by `similarity`, reranked if there is a `reranking`."""

    similarity: str = "csls"
    reranking: Reranking | None = None

    def __post_init__(self) -> None:
        if self.similarity not in SIMILARITIES:
            raise InputError(f"The similarity must be {' or '.join(SIMILARITIES)}.")

    @classmethod
    def named(cls, rule: str) -> "Retrieval":
        """One of `RULES` with its defaults."""
        if rule in RERANKINGS:
            return cls("csls", Reranking(rule, DEFAULT_WEIGHTS[rule]))
        return cls(rule)

    @property
    def rule(self) -> str:
        return self.reranking.rule if self.reranking else self.similarity

    @property
    def label(self) -> str:
        if (r := self.reranking) is None:
            return LABELS[self.similarity]
        return f"{LABELS[r.rule]} over {LABELS[self.similarity]} (λ {r.weight:g}, n {r.n}, m {r.m})"
