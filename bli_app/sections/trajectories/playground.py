"""Hard and soft steps on problems small enough to see whole."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bli_app.figures.noisy_graphs import LABELS, accuracy_by_shuffle, first_step_sizes, graph_pair
from bli_app.figures.polytope import corner_names, hexagon, step_matrices
from bli_app.server.runs import computed
from bli_app.ui.widgets import chart, choice, heading, linked, plain
from bli_core import InputError
from bli_core.analysis import polytope
from bli_core.analysis.noisy_graphs import NODES, SHUFFLES, Reruns, shuffle_trial
from bli_core.analysis.polytope import PAPER_GRADIENT, REGULARISATIONS, DirectionChoice, Gradient

_CELL_KEYS = [[f"g{row}{column}" for column in "123"] for row in "123"]
_EXAMPLES: dict[str, Gradient] = {
    "The paper's": PAPER_GRADIENT,
    "A near tie": ((0.0, 3.0, 0.0), (2.2, 1.0, 2.0), (0.0, 0.0, 0.0)),
}


@st.fragment
def draw_playground() -> None:
    controls, stage = st.columns([1, 2.8], gap="medium")
    with controls:
        toy = choice("Experiment", ["One step", "Noisy graphs"], "toy")
    draw = _draw_one_step if toy == "One step" else _draw_noisy_graphs
    try:
        draw(controls, stage)
    except InputError as error:
        stage.error(plain(str(error)))


def _draw_one_step(controls: DeltaGenerator, stage: DeltaGenerator) -> None:
    with controls:
        gradient = _edit_gradient()
        regularisation = st.select_slider(
            "Regularisation",
            REGULARISATIONS,
            3,
            help="Sinkhorn's inverse temperature: greater is closer to the hard step. GOAT uses "
            "500, on a gradient scaled to a largest size of 1.",
            **linked("toy_regularisation", 3),
        )
    found = computed(polytope.choose_directions, gradient)
    place = REGULARISATIONS.index(regularisation)
    left, right = stage.columns([2, 1])
    with left:
        guide = "Corners are permutations Q, scored by ⟨Q, gradient⟩."
        chart(hexagon(found, place), "polytope", "The doubly stochastic matrices", guide, tall=True)
    with right:
        guide = "Each row and each column sums to 1."
        chart(step_matrices(found, place), "step-matrices", "The steps", guide)
    # Up to three rows of tied permutations would push the text out of sight.
    below = stage if len(found.best) <= 2 else left
    below.markdown(_step_verdict(found, place))
    below.caption(
        "Corner 231 sends rows 1, 2 and 3 to columns 2, 3 and 1. The picture is an orthogonal "
        "projection from four dimensions to two: a mix of permutations lies at the same mix of "
        "their corners, but different matrices can share a point. The beaded line is the soft "
        "step at each regularisation, from the even mix at the centre."
    )


def _edit_gradient() -> Gradient:
    def fill(gradient: Gradient) -> None:
        for keys, values in zip(_CELL_KEYS, gradient, strict=True):
            st.session_state.update(zip(keys, values, strict=True))

    def cell(row: int, column: int) -> float:
        value: float = st.number_input(
            f"Row {row + 1}, column {column + 1}",
            value=PAPER_GRADIENT[row][column],
            step=0.1,
            format="%g",
            label_visibility="collapsed",
            **linked(_CELL_KEYS[row][column], PAPER_GRADIENT[row][column]),
        )
        return value

    rows = []
    with st.container(gap="xsmall"):
        heading("Gradient", "The gain from pairing a row with a column. Edit any cell.")
        for row in range(3):
            with st.container(horizontal=True, gap="xsmall", wrap=False):
                rows.append(tuple(cell(row, column) for column in range(3)))
        with st.container(horizontal=True, gap="xsmall"):
            for name, gradient in _EXAMPLES.items():
                st.button(name, on_click=fill, args=(gradient,))
    return tuple(rows)


def _step_verdict(found: DirectionChoice, place: int) -> str:
    *others, last = corner_names(found).values()
    top = f"{found.scores.max():.4g}"
    if others:
        hard = (
            f"**{', '.join(others)} and {last} tie** at {top}, so node order decides which of them "
            "FAQ's hard step takes."
        )
    else:
        hard = f"**{last} alone is best**, at {top}, and FAQ's hard step takes it."
    limit = "a mix of them" if others else last
    rough = "" if found.solved[place] else " Its column sums had not quite settled at 1."
    return (
        f"{hard} GOAT's soft step scores {found.soft_scores[place]:.4g} here, and tends to {limit} "
        f"as regularisation grows.{rough}"
    )


def _draw_noisy_graphs(controls: DeltaGenerator, stage: DeltaGenerator) -> None:
    with controls:
        hint = "How alike the two graphs' edges are: 1 for copies, 0 for unrelated graphs."
        correlation = st.slider(
            "Correlation", 0.0, 1.0, 0.8, 0.05, help=hint, **linked("toy_correlation", 0.8)
        )
        seeds = st.slider("Seed nodes", 0, 10, 2, **linked("toy_seeds", 2))
        hint = "Each number gives another random pair of graphs."
        draw = st.number_input("Pair of graphs", 1, 999, help=hint, **linked("toy_graphs", 1))
    trial = computed(shuffle_trial, correlation, seeds, draw)
    left, right = stage.columns(2)
    with left:
        guide = f"The share of free nodes matched rightly, with the nodes in {SHUFFLES} orders."
        chart(accuracy_by_shuffle(trial), "shuffles", "Same graphs, shuffled", guide)
    with right:
        guide = "The share of the way that each step moves to its direction, in the first order."
        chart(first_step_sizes(trial), "toy-steps", "Step sizes", guide)
    with stage:
        st.markdown("\n".join(_rerun_verdict(*each) for each in trial.reruns.items()))
        st.caption(
            "On graphs like these the objective can peak partway along a step. On the cosine "
            "graphs of words it is convex, so there the step size is always 0 or 1."
        )
        guide = f"All edges of graphs A and B, with each of the {NODES} nodes on its true match."
        chart(graph_pair(trial, seeds), "toy-graphs", "The two graphs", guide)


def _rerun_verdict(method: str, runs: Reruns) -> str:
    low, high = (f"{value:.0f}%" for value in (runs.percent_right.min(), runs.percent_right.max()))
    count = runs.distinct_answers
    answers = "the same answer every time" if count == 1 else f"{count} different answers"
    return (
        f"- **{LABELS[method]} gave {answers}**, {low if low == high else f'{low} to {high}'} "
        f"right. Fractional steps: {runs.fractional_steps} of {runs.steps}."
    )
