"""The Trajectories tabs that draw whole runs: by step, in a plane, and by round."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from bli_app.figures import trajectories as figures
from bli_app.server.memo import memoised
from bli_app.ui.run_facts import pick_run
from bli_app.ui.widgets import chart, linked, table, tall_area
from bli_core import Run
from bli_core.analysis import trajectory


def draw_curves(runs: Mapping[str, Run]) -> None:
    curves = {label: memoised(trajectory.step_curves)(run) for label, run in runs.items()}
    task, first = next(iter(runs.values())).task, next(iter(curves.values()))
    gold = memoised(trajectory.gold_objective)(task)
    passed = gold is not None and any(each.objective[-1] > gold for each in curves.values())
    climb = "The edge agreement that each step climbs"
    climb += ", here past the gold's." if passed else "."
    accuracy = f"P@1 of the plan's likeliest match for {first.tested:,} words; ★ of the answers."
    # Each panel's field of the curves, title, unit and guide.
    upper = [
        ("objective", "Objective", "Edge agreement", climb),
        ("p_at_1", "Accuracy", "P@1 (%)", accuracy),
    ]
    lower = [
        ("entropy", "Plan entropy", "Bits a word", "0 bits is one match; 3 is a choice of eight."),
        ("changed", "Changed matches", "Words", "Words whose likeliest match changed."),
        ("step_size", "Step size", "Share of the way", "On cosine graphs it is always 1 or 0."),
    ]
    columns = [*st.columns(len(upper), gap="medium"), *st.columns(len(lower), gap="medium")]
    for column, (measure, title, unit, guide) in zip(columns, upper + lower, strict=True):
        reference = gold if measure == "objective" else None
        with column:
            drawn = figures.by_step(runs, curves, measure, unit, reference)
            chart(drawn, f"steps-{measure}", title, guide)
    table(pd.concat(map(_step_table, curves, curves.values())), "steps", rows=8)


def _step_table(label: str, curves: trajectory.StepCurves) -> pd.DataFrame:
    columns = {
        "Method": label,
        "Step": range(len(curves.objective)),
        "Objective": curves.objective.round(1),
        "P@1 (%)": curves.p_at_1.round(2),
        "Entropy (bits)": curves.entropy.round(3) + 0.0,
        "Changed": curves.changed,
        "Step size": curves.step_size,
    }
    return pd.DataFrame(columns)


def draw_landscape(runs: Mapping[str, Run]) -> None:
    curves = {label: memoised(trajectory.step_curves)(run) for label, run in runs.items()}
    latest = min(len(each.objective) for each in curves.values()) - 2
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", wrap=False):
        top = st.container()
        hint = "Leave out the long first steps to see where the paths part."
        first = latest and st.slider(
            "From step", 0, latest, help=hint, width=200, **linked("from_step", 0)
        )
    land = memoised(trajectory.landscape)(tuple(runs.values()), first)
    area = tall_area("landscape")
    with top:
        chart(
            figures.paths_over_contours(runs, curves, land),
            "landscape",
            "The paths over the objective's contours",
            f"Each point is one step's plan, projected onto the plane that keeps {land.kept:.0%} "
            "of their variance; the contours are the exact edge agreement within that plane.",
            area=area,
        )


def draw_rounds(runs: Mapping[str, Run]) -> None:
    _, run = pick_run(runs, "system")
    curves = memoised(trajectory.round_curves)(run)
    left, right = st.columns(2, gap="medium")
    with left:
        guide = "Pairs that both directions agree on at the end of each round."
        chart(figures.pairs_by_round(curves), "round-pairs", "Pairs passed on", guide)
    with right:
        guide = (
            f"Each round's forward P@1, on {curves.tested:,} of "
            f"{len(run.task.test_rows):,} test words; ★ the answers'."
        )
        chart(figures.accuracy_by_round(run, curves), "round-accuracy", "Accuracy", guide)
    columns = {
        "Round": range(1, len(curves.stages) + 1),
        "Stage": curves.stages,
        "Pairs passed on": curves.passed,
        "In the dictionary": curves.listed,
        "Right": curves.right,
        "P@1 (%)": curves.p_at_1.round(2),
    }
    table(pd.DataFrame(columns), "rounds", rows=8)
