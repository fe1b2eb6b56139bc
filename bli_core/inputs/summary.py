"""What was understood of a file, as `bli inspect` and the Data page show it."""

from dataclasses import dataclass
from typing import Any

from bli_core.inputs.coverage import coverage
from bli_core.inputs.dictionary import Dictionary
from bli_core.inputs.notes import excerpt
from bli_core.inputs.vectors import ALPHABETICAL, Vectors

_EXAMPLES = 5


@dataclass(frozen=True)
class FileSummary:
    """`facts` are for people, and `fields` for programs. `warning` is one of the `notes`."""

    kind: str
    name: str
    facts: dict[str, str]
    fields: dict[str, Any]
    notes: tuple[str, ...]
    warning: str | None

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "name": self.name, **self.fields, "notes": self.notes}


def summarise_vectors(vectors: Vectors) -> FileSummary:
    examples = vectors.words[:_EXAMPLES]
    facts = {
        "Words": f"{len(vectors):,}",
        "Dimension": f"{vectors.dimension:,}",
        "First words": _listed(examples),
    }
    fields = {"words": len(vectors), "dimension": vectors.dimension, "examples": examples}
    warning = ALPHABETICAL if ALPHABETICAL in vectors.notes else None
    return FileSummary("vectors", vectors.name, facts, fields, vectors.notes, warning)


def summarise_dictionary(
    dictionary: Dictionary, source: Vectors | None = None, target: Vectors | None = None
) -> FileSummary:
    """Coverage is included when both languages are given."""
    examples, notes, warning = dictionary.pairs[:_EXAMPLES], dictionary.notes, None
    counts = {
        "pairs": len(dictionary),
        "source_words": len({word for word, _ in dictionary.pairs}),
        "target_words": len({word for _, word in dictionary.pairs}),
    }
    fields: dict[str, Any] = {**counts, "examples": examples, "coverage": None}
    facts = {name.replace("_", " ").capitalize(): f"{count:,}" for name, count in counts.items()}
    facts["First pairs"] = ", ".join(f"{excerpt(a)} → {excerpt(b)}" for a, b in examples)
    if source is not None and target is not None:
        found = coverage(dictionary, source, target)
        notes += found.notes
        warning = found.notes[0] if found.looks_swapped else None
        fields["coverage"] = {
            "covered_pairs": found.covered_pairs,
            "percent": round(100 * found.share, 2),
            "missing_source": found.missing_source,
            "missing_target": found.missing_target,
            "looks_swapped": found.looks_swapped,
        }
        facts["Covered pairs"] = f"{found.covered_pairs:,} ({found.share:.1%})"
        facts["Missing source words include"] = _listed(found.missing_source)
        facts["Missing target words include"] = _listed(found.missing_target)
    facts = {label: text for label, text in facts.items() if text}
    return FileSummary("dictionary", dictionary.name, facts, fields, notes, warning)


def _listed(words: tuple[str, ...]) -> str:
    return ", ".join(map(excerpt, words))
