"""Methods and retrievals as a grid spells them: `goat:max_steps=10`, `brtr:lambda=0.2,n=5`."""

from dataclasses import dataclass, replace

from bli_core.errors import InputError
from bli_core.methods.options import Option, Value
from bli_core.methods.registry import method_named
from bli_core.retrieval.settings import DEPTH, RULES, SIMILARITIES, Retrieval

OWN = "own"
TUNED = "tuned"
# Stands in the method column of the rows that measure how alike two spaces are.
ISOMORPHISM = "isomorphism"
_NEIGHBOURS = Option("k", 10, "The neighbours that CSLS averages", bounds=(1, 100))
_RERANKING_OPTIONS = {
    "lambda": ("weight", Option("lambda", 0.5, "The target side's share", bounds=(0, 1))),
    "n": ("n", Option("n", 10, "The targets that are reranked", bounds=(1, DEPTH))),
    "m": ("m", Option("m", 10, "The sources that each looks back at", bounds=(1, DEPTH))),
}


@dataclass(frozen=True)
class MethodChoice:
    """`options` holds only what differs from the method's defaults."""

    name: str
    options: tuple[tuple[str, Value], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "MethodChoice":
        name, given = _split(text)
        method = method_named(name)
        values = method.with_options(
            {key.replace("-", "_"): v for key, v in given.items()}
        ).option_values
        changed = (each.name for each in method.options if values[each.name] != each.default)
        return cls(name, tuple((key, values[key]) for key in changed))

    @classmethod
    def published(cls, name: str) -> "MethodChoice":
        """With its paper's settings: the defaults, and the `paper` preset if it has presets."""
        has_presets = any(option.name == "preset" for option in method_named(name).options)
        return cls.parse(f"{name}:preset=paper" if has_presets else name)

    @property
    def text(self) -> str:
        return f"{self.name}:{self.options_text}" if self.options else self.name

    @property
    def options_text(self) -> str:
        return ",".join(f"{name}={value}" for name, value in self.options)


@dataclass(frozen=True)
class Lookup:
    """How translations are read from an alignment. Without a `retrieval`, as in the method's paper.

    `tuned` names what is chosen on held-out pairs: nothing, "lambda", or "all" of λ, n and m.
    `neighbours` is CSLS's k, where it is not the usual one.
    """

    retrieval: Retrieval | None = None
    tuned: str = ""
    neighbours: int | None = None

    @classmethod
    def parse(cls, text: str) -> "Lookup":
        """
        >>> Lookup.parse("brtr:n=15,lambda=tuned,similarity=csls").text
        'brtr:lambda=tuned,n=15'
        """
        rule, given = _split(text)
        if rule != OWN and rule not in RULES:
            raise InputError(
                f"There is no retrieval {rule}. Choose from {OWN}, {', '.join(RULES)}."
            )
        lookup = cls() if rule == OWN else cls._of_rule(rule, given)
        if given:
            raise InputError(
                f"In {text}, {next(iter(given))} does not apply. CSLS takes k. A reranking takes "
                f"similarity, k, and either {TUNED} or lambda, n and m."
            )
        return lookup

    @classmethod
    def _of_rule(cls, rule: str, given: dict[str, str]) -> "Lookup":
        """Takes out of `given` whatever applies."""
        retrieval, tuned, neighbours = Retrieval.named(rule), "", _NEIGHBOURS.default
        if reranking := retrieval.reranking:
            if given.get(TUNED) == "":
                tuned = "all"
                del given[TUNED]
            elif given.get("lambda") == TUNED:
                tuned = "lambda"
                del given["lambda"]
            for name, (field, option) in _RERANKING_OPTIONS.items():
                if name in given and tuned != "all":
                    reranking = replace(reranking, **{field: option.parse(given.pop(name))})  # type: ignore[arg-type]
            retrieval = Retrieval(given.pop("similarity", retrieval.similarity), reranking)
        if retrieval.similarity == "csls":
            neighbours = _NEIGHBOURS.parse(given.pop("k", neighbours))
        return cls(retrieval, tuned, None if neighbours == _NEIGHBOURS.default else int(neighbours))

    @property
    def text(self) -> str:
        """One spelling for equal lookups, which leaves the defaults out."""
        if self.retrieval is None:
            return OWN
        rule, similarity = self.retrieval.rule, self.retrieval.similarity
        parts = {"": [], "all": [TUNED], "lambda": [f"lambda={TUNED}"]}[self.tuned]
        if rule not in SIMILARITIES:
            usual = Retrieval.named(rule)
            for name, (field, _) in _RERANKING_OPTIONS.items():
                value = getattr(self.retrieval.reranking, field)
                parts += [f"{name}={value}"] * (value != getattr(usual.reranking, field))
            parts += [f"similarity={similarity}"] * (similarity != usual.similarity)
        parts += [f"k={self.neighbours}"] * (self.neighbours is not None)
        return f"{rule}:{','.join(parts)}" if parts else rule


def _split(text: str) -> tuple[str, dict[str, str]]:
    name, _, settings = text.partition(":")
    parts = (part.partition("=") for part in settings.split(",") if part)
    return name, {key: value for key, _, value in parts}
