"""The choice of a retrieval rule."""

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
    """A rule of Ding, Cao and Zhao (2024) that asks each candidate whether it points back.

    Parameters
    ----------
    rule : "brtr", "brtr-similarity" or "brsr"
    weight : float
        The paper's λ, from 0 to 1: the share of the score that comes from the target's side.
    n, m : int
        A word's best `n` targets are reordered by how each ranks it among its best `m` sources.

    Examples
    --------
    >>> Retrieval("csls", Reranking("brsr", weight=0.2)).label
    'BRSR over CSLS (λ 0.2, n 10, m 10)'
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
    """How translations are read from a shared space.

    Parameters
    ----------
    similarity : "csls" or "cosine"
    reranking : Reranking, optional

    Examples
    --------
    >>> Retrieval.named("brtr").reranking
    Reranking(rule='brtr', weight=0.5, n=10, m=10)
    """

    similarity: str = "csls"
    reranking: Reranking | None = None

    def __post_init__(self) -> None:
        if self.similarity not in SIMILARITIES:
            raise InputError(f"The similarity must be {' or '.join(SIMILARITIES)}.")

    @classmethod
    def named(cls, rule: str) -> "Retrieval":
        """One of "cosine", "csls", "brtr", "brtr-similarity" and "brsr", with its defaults."""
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
