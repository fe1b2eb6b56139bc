"""Methods and retrievals as a grid spells them: `goat:max_steps=10`, `brtr:lambda=0.2,n=5`."""

from dataclasses import dataclass, replace

from bli_core.errors import InputError
from bli_core.methods.base import Method
from bli_core.methods.options import Option
from bli_core.methods.registry import METHODS, method_named
from bli_core.retrieval.csls_penalty import NEIGHBOURS
from bli_core.retrieval.settings import DEPTH, RULES, Retrieval

OWN = "own"
TUNED = "tuned"
_NEIGHBOURS = Option("k", NEIGHBOURS, "The neighbours that CSLS averages", bounds=(1, 100))
# By their fields in `Reranking`.
_RERANKING_OPTIONS = {
    "weight": Option("lambda", 0.5, "The target side's share", bounds=(0, 1)),
    "n": Option("n", 10, "The targets that are reranked", bounds=(1, DEPTH)),
    "m": Option("m", 10, "The sources that each looks back at", bounds=(1, DEPTH)),
}


def parse_method(given: Method | str) -> Method:
    if isinstance(given, str):
        name, options = _split(given)
        return method_named(name).with_options({k.replace("-", "_"): v for k, v in options.items()})
    if type(given) not in METHODS.values():
        raise InputError(
            f'A grid takes methods such as "goat" or GOAT(), and only those in METHODS. '
            f"{given!r:.80} is not one."
        )
    if given.random_seed:
        raise InputError(f"Give the random seed to the grid, and not to {given}.")
    return given


def options_text(method: Method) -> str:
    """The options that differ from their defaults, as the `options` column spells them."""
    values = method.option_values
    changed = (each.name for each in method.options if values[each.name] != each.default)
    return ",".join(f"{name}={values[name]}" for name in changed)


def as_published(name: str) -> Method:
    """With its paper's settings: the defaults, and the `paper` preset if it has presets."""
    has_presets = any(option.name == "preset" for option in METHODS[name].options)
    return parse_method(f"{name}:preset=paper" if has_presets else name)


@dataclass(frozen=True)
class RetrievalChoice:
    """How translations are read from an alignment. Without a `retrieval`, as in the method's paper.

    `tuned` names what is chosen on held-out pairs: nothing, "lambda", or "all" of λ, n and m.
    `neighbours` is CSLS's k, where it is not the usual one.
    """

    retrieval: Retrieval | None = None
    tuned: str = ""
    neighbours: int | None = None

    @classmethod
    def parse(cls, text: str) -> "RetrievalChoice":
        """
        >>> RetrievalChoice.parse("brtr:n=15,lambda=tuned,similarity=csls").text
        'brtr:lambda=tuned,n=15'
        """
        rule, given = _split(text)
        if rule != OWN and rule not in RULES:
            raise InputError(
                f"There is no retrieval {rule}. Choose from {OWN}, {', '.join(RULES)}."
            )
        choice = cls() if rule == OWN else cls._of_rule(rule, given)
        if given:
            raise InputError(
                f"In {text}, {next(iter(given))} does not apply. CSLS takes k. A reranking takes "
                f"similarity, k, and either {TUNED} or lambda, n and m."
            )
        return choice

    @classmethod
    def _of_rule(cls, rule: str, given: dict[str, str]) -> "RetrievalChoice":
        """Takes out of `given` whatever applies."""
        retrieval, tuned, neighbours = Retrieval.named(rule), "", _NEIGHBOURS.default
        if reranking := retrieval.reranking:
            if given.get(TUNED) == "":
                tuned = "all"
                del given[TUNED]
            elif given.get("lambda") == TUNED:
                tuned = "lambda"
                del given["lambda"]
            for field, option in _RERANKING_OPTIONS.items():
                if option.name in given and tuned != "all":
                    reranking = replace(reranking, **{field: option.parse(given.pop(option.name))})  # type: ignore[arg-type]
            retrieval = Retrieval(given.pop("similarity", retrieval.similarity), reranking)
        if retrieval.similarity == "csls":
            neighbours = _NEIGHBOURS.parse(given.pop("k", neighbours))
        return cls(retrieval, tuned, None if neighbours == NEIGHBOURS else int(neighbours))

    @property
    def text(self) -> str:
        """One spelling for equal choices, which leaves the defaults out."""
        if self.retrieval is None:
            return OWN
        rule, similarity = self.retrieval.rule, self.retrieval.similarity
        parts = {"": [], "all": [TUNED], "lambda": [f"lambda={TUNED}"]}[self.tuned]
        if reranking := self.retrieval.reranking:
            usual = Retrieval.named(rule)
            for field, option in _RERANKING_OPTIONS.items():
                value = getattr(reranking, field)
                parts += [f"{option.name}={value}"] * (value != getattr(usual.reranking, field))
            parts += [f"similarity={similarity}"] * (similarity != usual.similarity)
        parts += [f"k={self.neighbours}"] * (self.neighbours is not None)
        return f"{rule}:{','.join(parts)}" if parts else rule

    @property
    def key_text(self) -> str:
        """What rows' keys digest. Saved keys fix this spelling, fields and all."""
        return repr(self).replace(type(self).__name__, "Lookup", 1)


def _split(text: str) -> tuple[str, dict[str, str]]:
    name, _, settings = text.partition(":")
    parts = (part.partition("=") for part in settings.split(",") if part)
    return name, {key: value for key, _, value in parts}
