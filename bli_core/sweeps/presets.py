"""The layout of each of the papers' tables and figures, and the grids that rebuild it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from bli_core.errors import InputError
from bli_core.evaluation.task import Protocol
from bli_core.methods.base import Method
from bli_core.methods.registry import METHODS
from bli_core.retrieval.round_trips import WEIGHTS
from bli_core.retrieval.settings import LABELS
from bli_core.sweeps.choices import OWN, RetrievalChoice, as_published, parse_method
from bli_core.sweeps.grid import Grid, Pair, split_codes
from bli_core.sweeps.rows import ALL_SEEDS, ISOMORPHISM

T = TypeVar("T")

PAPERS = {"goat": "Marchisio et al., EMNLP 2022", "brtr": "Ding, Cao and Zhao, AAAI 2024"}


@dataclass(frozen=True)
class TableEntry:
    """One value of a table, for each pair and seed count: the best `measure` among `methods`.

    `row` holds the headings and labels of its row, beside the pair and the seeds. `printed` is its
    method and metric among the published values.
    """

    column: str
    methods: tuple[str, ...]
    printed: tuple[str, str] | None
    retrieval: str = OWN
    measure: str = "p_at_1"
    row: tuple[tuple[str, str | float], ...] = ()

    def __post_init__(self) -> None:
        vars(self).update(retrieval=RetrievalChoice.parse(self.retrieval).text)  # As rows spell it.


@dataclass(frozen=True)
class SweepPreset:
    """A table, or a figure that is `drawn_from` some tables. Seeds of None are all."""

    name: str
    title: str
    guide: str
    pairs: tuple[str, ...]
    seeds: tuple[int | None, ...]
    entries: tuple[TableEntry, ...]
    figure: Literal["seeds", "isomorphism", "lambda"] | None = None
    drawn_from: tuple[str, ...] = ()

    @property
    def tables(self) -> tuple[str, ...]:
        """Those of its paper that hold its published values."""
        return self.drawn_from if self.figure else (self.part.removeprefix("Table "),)

    @property
    def label(self) -> str:
        """Such as `GOAT Table A5`."""
        return self.name.replace("-", " ").title().replace("Goat", "GOAT")

    @property
    def part(self) -> str:
        """Such as `Table A5`."""
        return self.label.partition(" ")[2]

    @property
    def paper(self) -> str:
        return "goat" if self.name.startswith("goat") else "brtr"

    @property
    def protocol(self) -> Protocol:
        return "closed" if self.paper == "goat" else "open"

    @property
    def methods(self) -> list[str]:
        named = dict.fromkeys(name for entry in self.entries for name in entry.methods)
        return [name for name in named if name != ISOMORPHISM]

    @property
    def retrievals(self) -> list[str]:
        return list(dict.fromkeys(entry.retrieval for entry in self.entries))

    @property
    def measures_isomorphism(self) -> bool:
        return any(ISOMORPHISM in entry.methods for entry in self.entries)


@dataclass(frozen=True)
class PresetRequest:
    """The part of a preset to run. An empty tuple keeps all its pairs, seed counts or methods.

    `methods` may give options, as in `goat:max_steps=10`. With `published`, those that are given
    none take their papers' settings.
    """

    name: str
    pairs: tuple[str, ...] = ()
    seeds: tuple[int | None, ...] = ()
    methods: tuple[str, ...] = ()
    vocabulary: int | None = None
    published: bool = False

    @property
    def preset(self) -> SweepPreset:
        """Cut down to this part."""
        whole, names = PRESETS[self.name], [parse_method(text).name for text in self.methods]
        kept = {ISOMORPHISM, *self._among("method", names, whole.methods)}
        entries = tuple(entry for entry in whole.entries if kept.issuperset(entry.methods))
        if not entries:
            raise InputError(f"No column of {self.name} is made from {', '.join(names)} alone.")
        pairs = self._among("pair", self.pairs, whole.pairs)
        seeds = self._among("seed count", self.seeds, whole.seeds)
        return replace(whole, pairs=pairs, seeds=seeds, entries=entries)

    def grids(self, pairs: Mapping[str, Pair]) -> list[Grid]:
        """On the data that was found for the preset's pairs."""
        preset, grids = self.preset, []
        if preset.measures_isomorphism:
            # Both measures are symmetric, so one direction of a pair serves the other.
            once = {frozenset(split_codes(name)): name for name in reversed(list(pairs))}.values()
            grids.append(Grid([pairs[name] for name in pairs if name in once], isomorphism=True))
        if methods := [self._with_options(name) for name in preset.methods]:
            axes = (list(pairs.values()), preset.seeds, methods, preset.retrievals)
            grids.append(Grid(*axes, protocol=preset.protocol, vocabulary=self.vocabulary))
        return grids

    def _with_options(self, name: str) -> Method:
        given = [text for text in self.methods if text.partition(":")[0] == name] or [name]
        if len(set(map(parse_method, given))) > 1:
            raise InputError(
                f"A preset has one column for {name}, so give it once. "
                "To compare options, run a grid without a preset."
            )
        return as_published(name) if self.published and given[0] == name else parse_method(given[0])

    def _among(self, noun: str, wanted: Sequence[T], offered: Sequence[T]) -> tuple[T, ...]:
        def spelled(values: Iterable[T]) -> str:
            return " ".join(ALL_SEEDS if each is None else str(each) for each in values)

        if unknown := [each for each in wanted if each not in offered]:
            raise InputError(
                f"{self.name} has no {noun} {spelled(unknown[:1])}. "
                f"It has {spelled(offered) or 'none'}."
            )
        return tuple(each for each in offered if each in wanted or not wanted)


def _both_ways(pairs: str) -> tuple[str, ...]:
    codes = (pair.split("-") for pair in pairs.split())
    return tuple(each for a, b in codes for each in (f"{a}-{b}", f"{b}-{a}"))


def _english_and(codes: str) -> tuple[str, ...]:
    return _both_ways(" ".join(f"en-{code}" for code in codes.split()))


def _score(method: str, column: str = "") -> TableEntry:
    printed = (method.replace("-", "_"), "P@1")
    return TableEntry(column or METHODS[method].label, (method,), printed)


def _ranked(
    method: str, rule: str, similarity: str = "csls", rank: int = 1, **row: str
) -> TableEntry:
    """A baseline's score by `similarity` alone, or after `rule` with held-out tuning."""
    retrieval = f"{rule}:tuned,similarity={similarity}" if rule else similarity
    printed = (f"{method}+{rule}" if rule else method, f"P@{rank}_{similarity}")
    # Where the rows name the retrieval, the columns are free for the rank.
    column = f"P@{rank}" if row else LABELS[rule or similarity]
    labels = (("Method", METHODS[method].label), *row.items())
    return TableEntry(column, (method,), printed, retrieval, f"p_at_{rank}", labels)


def _at_one_k(method: str, k: int) -> tuple[TableEntry, TableEntry]:
    row, metric = (("Method", METHODS[method].label), ("k", k)), f"P@1_csls_k{k}"
    reranked = f"brtr:lambda=tuned,n={k},m={k},k={k}"
    return (
        TableEntry("CSLS", (method,), (method, metric), f"csls:k={k}", row=row),
        TableEntry("BRTR", (method,), (f"{method}+brtr", metric), reranked, row=row),
    )


_SINGLE_RUNS = ("procrustes", "sgm", "goat")
_SEED_COUNTS = (0, 25, 50, 75, 100, 200, 500, 1000, 2000, 4000)
_WITH_ENGLISH = _english_and("bn bs de es et fa fr id it ja mk ms ru ta vi zh")
_GOAT_PAIRS = _WITH_ENGLISH + _both_ways("de-es de-pt es-pt fr-it")
_COMBINED_PAIRS = _english_and("bn bs de et fa id mk ms ru ta vi zh")
_MEASURES = (
    TableEntry("EVS", (ISOMORPHISM,), (ISOMORPHISM, "EVS"), measure="eigenvector_similarity"),
    TableEntry("GH", (ISOMORPHISM,), (ISOMORPHISM, "GH"), measure="gromov_hausdorff"),
)
_BASELINES = ("muse", "vecmap", "rcsls", "lnmap", "l1", "clbli")
_RETRIEVAL_PAIRS = _english_and("fr es it zh ja th")
_TUNING = "λ, n and m are chosen on held-out training words, never on the test words."

_ALL = (
    SweepPreset(
        "goat-table-1",
        "Procrustes, SGM and GOAT",
        "P@1 of one run of each method.",
        _GOAT_PAIRS,
        (25, 200, 1000, 2000),
        tuple(map(_score, _SINGLE_RUNS)),
    ),
    SweepPreset(
        "goat-table-2",
        "Isomorphism with English",
        "Eigenvector similarity (EVS) and Gromov-Hausdorff distance (GH). Lower is more alike.",
        _WITH_ENGLISH[::2],
        (),
        _MEASURES,
    ),
    SweepPreset(
        "goat-table-3",
        "Combined systems",
        "P@1 of the combination that ends in Procrustes (EP) or in GOAT (EG), beside the best "
        "single run of Procrustes, SGM and GOAT.",
        _COMBINED_PAIRS,
        (25, 75, 100, 2000, 4000),
        (
            TableEntry("Best single", _SINGLE_RUNS, ("prev_best", "P@1")),
            _score("combo-ep", "EP"),
            _score("combo-eg", "EG"),
        ),
    ),
    SweepPreset(
        "goat-table-a5",
        "Iterative systems",
        "P@1 of Procrustes, SGM and GOAT when each is repeated on the pairs that both directions "
        "agree on.",
        _COMBINED_PAIRS,
        _SEED_COUNTS,
        tuple(_score(f"iter-{name}", METHODS[name].label) for name in _SINGLE_RUNS),
    ),
    SweepPreset(
        "goat-figure-3",
        "P@1 against seeds",
        "How each method gains from more seeds.",
        _GOAT_PAIRS,
        _SEED_COUNTS[1:],
        tuple(map(_score, _SINGLE_RUNS)),
        figure="seeds",
        drawn_from=("1", "A3", "A4"),
    ),
    SweepPreset(
        "goat-figure-4",
        "Isomorphism against P@1",
        "P@1 with 200 seeds against eigenvector similarity (EVS) and Gromov-Hausdorff distance "
        "(GH), which are lower for spaces that are more alike.",
        _WITH_ENGLISH,
        (200,),
        (*_MEASURES, _score("procrustes"), _score("goat")),
        figure="isomorphism",
        drawn_from=("1", "2"),
    ),
    SweepPreset(
        "retrieval-table-1",
        "Supervised systems",
        f"P@1 by CSLS, and after each reranking. {_TUNING}",
        _RETRIEVAL_PAIRS,
        (None,),
        tuple(_ranked(method, rule) for method in _BASELINES for rule in ("", "brtr", "brsr")),
    ),
    SweepPreset(
        "retrieval-table-2",
        "Unsupervised systems",
        "P@1 without seeds, by CSLS and after BRSR. λ, n and m are chosen on training words, "
        "which the alignment never sees.",
        _RETRIEVAL_PAIRS,
        (0,),
        tuple(_ranked(method, rule) for method in ("muse", "vecmap") for rule in ("", "brsr")),
    ),
    SweepPreset(
        "retrieval-table-3",
        "CSLS and BRTR at one k",
        "P@1 when CSLS's neighbours and BRTR's n and m are all k. λ is chosen on held-out training "
        "words, never on the test words.",
        _english_and("es zh"),
        (None,),
        tuple(each for k in (15, 20) for name in ("muse", "clbli") for each in _at_one_k(name, k)),
    ),
    SweepPreset(
        "retrieval-table-4",
        "Cosine retrieval",
        f"P@1 by cosine, and after BRSR over it. {_TUNING}",
        _english_and("es ja"),
        (None,),
        tuple(_ranked(method, rule, "cosine") for method in _BASELINES for rule in ("", "brsr")),
    ),
    SweepPreset(
        "retrieval-table-5",
        "P@1, P@5 and P@10",
        f"Precision by each similarity, with and without BRSR. {_TUNING}",
        ("en-it", "en-zh"),
        (None,),
        tuple(
            _ranked(method, rule, similarity, k, Retrieval=label + " + BRSR" * bool(rule))
            for method in _BASELINES
            for similarity, label in (("cosine", "Cosine"), ("csls", "CSLS"))
            for rule in ("", "brsr")
            for k in (1, 5, 10)
        ),
    ),
    SweepPreset(
        "retrieval-figure-4",
        "Our P@1 against λ",
        "These curves are ours, not the paper's, which prints no values for its figure. They are "
        "VecMap after BRTR at n = m = 10, where λ = 0 is plain CSLS. They have seen the test "
        "words, so no other preset takes its λ from them.",
        _RETRIEVAL_PAIRS,
        (None,),
        tuple(
            TableEntry(LABELS[rule], ("vecmap",), None, f"{rule}:lambda={w}", row=(("λ", w),))
            for w in WEIGHTS
            for rule in ("brtr", "brtr-similarity")
        ),
        figure="lambda",
    ),
)
PRESETS = {preset.name: preset for preset in _ALL}
