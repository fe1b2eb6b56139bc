"""The Trajectories tabs that draw whole runs: by step, in a plane, and by round."""

from collections.abc import Mapping

import streamlit as st

from bli_app.figures import trajectories
from bli_app.server.memo import memoised
from bli_app.tables import round_table, step_table
from bli_app.ui.run_facts import pick_run
from bli_app.ui.widgets import chart, linked, table, tall_area
from bli_core.analysis.trajectory import gold_objective, landscape, round_curves, step_curves
from bli_core.evaluation.run import Run


def draw_curves(runs: Mapping[str, Run]) -> None:
    curves = {label: memoised(step_curves)(run) for label, run in runs.items()}
    task, first = next(iter(runs.values())).task, next(iter(curves.values()))
    gold = memoised(gold_objective)(task)
    passed = gold is not None and any(each.objective[-1] > gold for each in curves.values())
    panels = {
        "objective": (
            "Objective",
            "Edge agreement",
            "The edge agreement that each step climbs"
            + (", here past the gold's." if passed else "."),
        ),
        "p_at_1": (
            "Accuracy",
            "P@1 (%)",
            f"P@1 of the plan's likeliest match for {first.tested:,} words; ★ of the answers.",
        ),
        "entropy": (
            "Plan entropy",
            "Bits a word",
            "0 bits is one match; 3 is a choice of eight.",
        ),
        "changed": ("Changed matches", "Words", "Words whose likeliest match changed."),
        "step_size": ("Step size", "Share of the way", "On cosine graphs it is always 1 or 0."),
    }
    names = list(panels)
    for row in (names[:2], names[2:]):
        for column, measure in zip(st.columns(len(row), gap="medium"), row, strict=True):
            title, unit, guide = panels[measure]
            reference = gold if measure == "objective" else None
            with column:
                drawn = trajectories.by_step(runs, curves, measure, unit, reference)
                chart(drawn, f"steps-{measure}", title, guide)
    table(step_table(curves), "steps", rows=8)


def draw_landscape(runs: Mapping[str, Run]) -> None:
    curves = {label: memoised(step_curves)(run) for label, run in runs.items()}
    latest = min(len(each.objective) for each in curves.values()) - 2
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", wrap=False):
        top = st.container()
        hint = "Leave out the long first steps to see where the paths part."
        first = latest and st.slider(
            "From step", 0, latest, help=hint, width=200, **linked("from_step", 0)
        )
    land, area = memoised(landscape)(tuple(runs.values()), first), tall_area("landscape")
    with top:
        chart(
            trajectories.paths_over_contours(runs, curves, land),
            "landscape",
            "The paths over the objective's contours",
            f"Each point is one step's plan, projected onto the plane that keeps {land.kept:.0%} "
            "of their variance; the contours are the exact edge agreement within that plane.",
            area=area,
        )


def draw_rounds(runs: Mapping[str, Run]) -> None:
    _, run = pick_run(runs, "system")
    curves = memoised(round_curves)(run)
    left, right = st.columns(2, gap="medium")
    with left:
        guide = "Pairs that both directions agree on at the end of each round."
        chart(trajectories.pairs_by_round(curves), "round-pairs", "Pairs passed on", guide)
    with right:
        guide = (
            f"Each round's forward P@1, on {curves.tested:,} of "
            f"{len(run.task.test_rows):,} test words; ★ the answers'."
        )
        chart(trajectories.accuracy_by_round(run, curves), "round-accuracy", "Accuracy", guide)
    table(round_table(curves), "rounds", rows=8)
