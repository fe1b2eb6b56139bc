"""Saved runs side by side, from their listings alone: no arrays are read."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from bli_app.figures.colours import method_colour
from bli_app.figures.labels import literal
from bli_app.figures.scores import score_bars
from bli_core.evaluation.report import marked
from bli_core.evaluation.scoring import RANKS, Score
from bli_core.inputs.bundled import bundled_languages
from bli_core.methods.registry import method_label
from bli_core.retrieval.settings import LABELS
from bli_core.storage.saved_runs import Listing

_LONGEST_LABEL = 60


def listing_table(listings: Sequence[Listing]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Method": _method(each),
            "Languages": _languages(each),
            "Protocol": each.summary["protocol"],
            "Seeds": each.summary["seeds"],
            "Candidates": each.summary["candidates"],
            "P@1 (%)": each.summary["p_at_1"],
            "Saved": f"{datetime.fromisoformat(each.saved).astimezone():%Y-%m-%d %H:%M}",
            "Id": each.id[:6],
        }
        for each in listings
    )


def by_protocol(listings: Sequence[Listing]) -> dict[str, dict[str, Listing]]:
    """The runs of each protocol, by label. Scores of two protocols never share a figure."""
    protocols = sorted({each.summary["protocol"] for each in listings})
    return {
        protocol: labelled([each for each in listings if each.summary["protocol"] == protocol])
        for protocol in protocols
    }


def labelled(listings: Sequence[Listing]) -> dict[str, Listing]:
    """Each run under its method and whatever else tells these runs apart."""
    facets = [
        (
            _languages(each),
            f"{each.summary['seeds']:,} seeds",
            f"{each.summary['candidates']:,} words",
        )
        for each in listings
    ]
    varies = [len(set(values)) > 1 for values in zip(*facets, strict=True)]
    labels = []
    for each, own in zip(listings, facets, strict=True):
        telling = (text for text, shown in zip(own, varies, strict=True) if shown)
        label = " · ".join([_method(each), *telling])
        labels.append(label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}…")
    return {
        label if labels.count(label) == 1 else f"{label} · {each.id[:6]}": each
        for label, each in zip(labels, listings, strict=True)
    }


def saved_accuracy_bars(runs: dict[str, Listing]) -> go.Figure:
    scores = {
        literal(label): Score(each.summary["p_at_1_right"], each.summary["test_words"])
        for label, each in runs.items()
    }
    colours = [method_colour(each.summary["method"]) for each in runs.values()]
    return score_bars(scores, colours, "P@1 (%)")


def comparison_table(runs: dict[str, Listing]) -> pd.DataFrame:
    frame = pd.DataFrame(
        {
            "Run": label,
            **{f"P@{k} (%)": each.summary[f"p_at_{k}"] for k in RANKS},
            "Test words": each.summary["test_words"],
            "Seconds": each.summary["seconds"],
            "Dictionary": each.summary["dictionary"],
            "Retrieval": LABELS.get(each.summary["retrieval"], "Its own matching"),
            "Settings": _settings(each.summary),
        }
        for label, each in runs.items()
    )
    return frame.dropna(axis="columns", how="all")


def _method(listing: Listing) -> str:
    label = method_label(listing.summary["method"])
    label = f"{label} (imported)" if listing.imported else label
    return marked(label, listing.summary["collapsed"])


def _languages(listing: Listing) -> str:
    names = (listing.summary[side] for side in ("source", "target"))
    return " → ".join(bundled_languages().get(name, name) for name in names)


def _settings(summary: dict[str, Any]) -> str:
    settings = summary["options"] | (summary["reranking"] or {})
    settings["random_seed"] = summary["random_seed"]
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in settings.items())
