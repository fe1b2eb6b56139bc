"""Which part of a preset to run, and what data it lacks."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import streamlit as st

from bli_app.sections.experiments.steering import draw_run_button
from bli_app.ui import session
from bli_app.ui.controls import pick_vocabulary
from bli_app.ui.widgets import counted, heading, linked
from bli_core.inputs.limits import DEFAULT_WORDS
from bli_core.methods.registry import method_label
from bli_core.storage.paper_files import FoundPairs
from bli_core.sweeps.choices import as_published, options_text
from bli_core.sweeps.presets import PresetRequest, SweepPreset

T = TypeVar("T")


def draw_preset_settings(preset: SweepPreset, found: FoundPairs) -> None:
    counts = {
        "on the paper's own data": len(found.pairs) - len(found.substituted),
        "on stand-in or unverified data": len(found.substituted),
        "without data": len(found.absent),
    }
    shares = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    heading(f"Run {preset.label}", f"{counted(len(preset.pairs), 'pair')}: {shares}.")

    def part(label: str, options: Sequence[T], name: Callable[[Any], str] = str) -> tuple[T, ...]:
        if len(options) < 2:
            return ()
        shared = linked(f"{preset.name}.{label.lower()}", [])
        everything = f"All {len(options)}"
        return tuple(
            st.multiselect(
                label, options, None, name, placeholder=everything, select_all=False, **shared
            )
        )

    pairs, seeds = part("Pairs", list(found.pairs)), part("Seeds", preset.seeds)
    methods, vocabulary = part("Methods", preset.methods, method_label), None
    if preset.methods:
        hint = "Fewer words run faster, but are not comparable with the paper."
        vocabulary = pick_vocabulary(f"{preset.name}.vocabulary", None, hint)
    has_presets = any(options_text(as_published(name)) for name in preset.methods)
    published = has_presets and st.toggle(
        "Published settings",
        help="Much slower than the fast presets, which are not comparable with the paper.",
        **linked(f"{preset.name}.published", False),
    )
    draw_run_button(
        lambda: PresetRequest(preset.name, pairs, seeds, methods, vocabulary, published)
    )
    if found.commands:
        st.caption("The foot of the page lists the paper's files that are missing.")


def draw_missing(found: FoundPairs) -> None:
    if not found.commands:
        return
    absent = f"Left out for want of any data: {', '.join(found.absent)}. " * bool(found.absent)
    remedy = (
        "Downloads are off on a shared server. With your own copy of the app, run these:"
        if session.is_shared()
        else f"Download the files on the Data page, with all {DEFAULT_WORDS:,} words, or run "
        "these in the folder where the app was started:"
    )
    heading(f"The paper's data: {counted(len(found.commands), 'file')} missing", absent + remedy)
    st.code("\n".join(found.commands), None, height=190 if len(found.commands) > 7 else "content")
